/**
 * Parses a toy language: "a = b c" defines a from b and c, "a ! b" changes a in place, "import a",
 * "del a", "def f b !c" defines a function that reads b and changes c,
 * "a ~ b" changes a in a way that the text does not show, and bare words are read.
 */
export function toyNames(source) {
  if (source.includes('(')) {
    return null;
  }
  const code = source.replace(/\s*#.*|".*"/g, '');
  const names = {
    digest: code,
    opaque: code.includes('*'),
    seeds: code.includes('SEED'),
    draws: code.includes('DRAW'),
    defines: [],
    deletes: [],
    imports: [],
    changes: [],
    augments: [],
    mayChange: [],
    mayChangeLast: [],
    functions: []
  };
  const reads = [];
  const words = text => text.match(/\b[a-z]\w*/g) ?? [];
  for (const line of code.split('\n')) {
    const [first, second, ...rest] = line.trim().split(' ');
    if (first === 'import') {
      names.defines.push(second);
      names.imports.push(second);
    } else if (first === 'del') {
      names.deletes.push(second);
    } else if (first === 'def') {
      const changes = words(rest.filter(word => word[0] === '!').join());
      names.defines.push(second);
      names.functions.push({
        name: second,
        reads: words(rest.join()),
        changes,
        mayChange: []
      });
    } else {
      const read = words(second === '=' ? rest.join() : line);
      reads.push(...read.filter(name => !names.defines.includes(name)));
      ({ '=': names.defines, '!': names.changes, '~': names.mayChange })[
        second
      ]?.push(first);
    }
  }
  return { ...names, reads, needs: reads };
}

export const toyParser = async sources => sources.map(toyNames);
