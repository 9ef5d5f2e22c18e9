import type { JupyterFrontEnd } from '@jupyterlab/application';
import { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import { Context, createContext, useContext } from 'react';
import { Conversation } from '../../agent/conversation';
import { Layer } from './layer';

/** What the components inside a notebook work with. */
export interface Inline {
  layer: Layer;
  commands: JupyterFrontEnd['commands'];
  languages: IEditorLanguageRegistry;
  /** Shows a conversation in the sidebar. */
  showChat(conversation: Conversation): void;
}

export const InlineContext: Context<Inline | null> =
  createContext<Inline | null>(null);

export function useInline(): Inline {
  const inline = useContext(InlineContext);
  if (!inline) {
    throw new Error('This component works only inside a notebook.');
  }
  return inline;
}
