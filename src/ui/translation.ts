import { nullTranslator, TranslationBundle } from '@jupyterlab/translation';
import { createContext, useContext } from 'react';

export const TranslationContext = createContext<TranslationBundle>(
  nullTranslator.load('jupyterlab_sidecell')
);

export function useTrans(): TranslationBundle {
  return useContext(TranslationContext);
}
