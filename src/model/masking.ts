import { maskSecrets } from '../privacy/secrets';
import { ModelRequest } from './model';

/** A request without what looks like a secret. The model's own words go back as they came. */
export function withoutSecrets(request: ModelRequest): ModelRequest {
  return {
    ...request,
    system: maskSecrets(request.system),
    messages: request.messages.map(message =>
      message.role === 'assistant'
        ? message
        : { ...message, text: maskSecrets(message.text) }
    )
  };
}
