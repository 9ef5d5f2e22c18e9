import { fingerprint } from '../base/fingerprint';

const MARK_LENGTH = 4;

/** A file's name, without its extension, for what the user has called a rule or a command. */
export function slugOf(name: string): string {
  const words = plain(name).match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join('-') ?? markOf(name);
}

/** The same in Latin letters. A name that loses some gets a mark, so that no two have one slug. */
export function latinSlugOf(name: string, stem: string): string {
  const words = plain(name).match(/[a-z\d]+/g);
  const slug = words?.join('-') ?? stem;
  return slug === slugOf(name) ? slug : `${slug}-${markOf(name)}`;
}

/** In lower case, and with no accents on Latin letters. */
function plain(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+|\.md$/gu, '')
    .normalize('NFC');
}

function markOf(name: string): string {
  return fingerprint(name.trim()).slice(-MARK_LENGTH);
}
