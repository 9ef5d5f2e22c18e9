import { nullTranslator, TranslationBundle } from '@jupyterlab/translation';
import { Context, createContext, useContext } from 'react';

export const TranslationContext: Context<TranslationBundle> = createContext(
  nullTranslator.load('jupyterlab_sidecell')
);

export function useTrans(): TranslationBundle {
  return useContext(TranslationContext);
}
