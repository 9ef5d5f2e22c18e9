import { Proposal } from '../../tools/tool';
import { Change } from '../../notebook/change';
import { Translation } from '../../base/translation';

/** An image from a file beside the notebook, or from the cell's attachments. */
const LOCAL_IMAGE =
  /!\[[^[\]\\`]*\]\((attachment:)?[\p{L}\p{N}_.][\p{L}\p{N}_./%-]*\)/gu;
/** An image or a tag that holds its whole address, so that no text beside it can alter that. */
const SELF_CONTAINED =
  /!\[[^[\]\\`]*\]\([^()<\\]*\)|<\w+\s([^<>"']|"[^"]*"|'[^']*')*>/g;
/** What a browser may fetch by itself. An address can be spelt in too many ways to look for that. */
const EMBED = /!\[|\b(src|srcset|poster|background)\s*=|url\(/i;
/** Controls that show text in another order than that in which it runs. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/u;

/** Why a call must be asked about: it can do more than its effects say, or than its card shows. */
export function hazardOf(
  { changes = [], code = '' }: Partial<Proposal>,
  trans: Translation
): string | undefined {
  if (REORDERING.test(code)) {
    return trans.__(
      'This code has hidden characters that reorder text, so it may not do what it seems to.'
    );
  }
  return changes.some(embedsFromWeb)
    ? trans.__(
        'Showing this cell may load something from the web, whose address can carry data out.'
      )
    : undefined;
}

function embedsFromWeb(change: Change): boolean {
  if (
    (change.kind !== 'insert' && change.kind !== 'edit') ||
    change.cellType !== 'markdown'
  ) {
    return false;
  }
  // What the cell has loaded all along tells nobody anything new.
  const before = change.kind === 'edit' ? change.before : '';
  const known = new Set(before.match(SELF_CONTAINED));
  const rest = change.after
    .replace(SELF_CONTAINED, embed => (known.has(embed) ? ' ' : embed))
    .replace(LOCAL_IMAGE, '');
  return EMBED.test(rest);
}
