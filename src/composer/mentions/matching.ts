interface Labelled {
  label: string;
  detail?: string;
}

/** The items that match, best first. Ties keep their original order. */
export function matching<Item extends Labelled>(
  items: readonly Item[],
  query: string
): Item[] {
  const wanted = folded(query);
  return items
    .map(item => ({ item, rank: rankOf(item, wanted) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** Whether what was typed is the start of an item's name, or of a word in it. */
export function startsName(item: Labelled, query: string): boolean {
  return [0, 1, 2].includes(rankOf(item, folded(query)));
}

/** Drops spaces, because a query cannot contain one and "cell3" must find "Cell 3". */
function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s/g, '');
}

function rankOf({ label, detail = '' }: Labelled, wanted: string): number {
  const name = folded(label);
  return [
    name === wanted,
    name.startsWith(wanted),
    name.split(/[./_-]/).some(word => word.startsWith(wanted)),
    name.includes(wanted),
    folded(detail).includes(wanted)
  ].indexOf(true);
}
