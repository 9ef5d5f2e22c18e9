import { background } from './plugins/background';
import { cellActions } from './plugins/cell-actions';
import { inlineReview } from './plugins/inline-review';
import { completer } from './plugins/completer';
import { extensions } from './plugins/registry';
import { outside } from './plugins/outside';
import { privateCells } from './plugins/private';
import { sidecell } from './plugins/core';
import { stale } from './plugins/stale';
import { undo } from './plugins/undo';
import { verify } from './plugins/verify';

export * from './tokens';

export default [
  sidecell,
  extensions,
  undo,
  background,
  verify,
  stale,
  privateCells,
  completer,
  cellActions,
  inlineReview,
  outside
];
