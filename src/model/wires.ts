import { WireFormat } from './profile';
import { Wire } from './wire';

/** Each format is fetched when a profile first needs it. */
export const loadWire: Record<WireFormat | 'ollama', () => Promise<Wire>> = {
  chat: async () => (await import('./chat')).chat,
  responses: async () => (await import('./responses')).responses,
  messages: async () => (await import('./messages')).messages,
  ollama: async () => (await import('./ollama')).ollama
};
