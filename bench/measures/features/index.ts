import { proposals, review } from './changes';
import { attachments, mentions } from './composer';
import { previews, search } from './files';
import { completion, opening, typing } from './typing';
import { verifyInPage } from './verify';
import { exporting, history, rules } from './views';

/** Each measures some features on a usual input, and on one that is ten times as large. */
export const FEATURES = {
  opening,
  typing,
  completion,
  mentions,
  attachments,
  search,
  previews,
  proposals,
  review,
  'page-verify': verifyInPage,
  history,
  export: exporting,
  rules
};
