import type { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import React, {
  createContext,
  CSSProperties,
  ReactNode,
  useContext,
  useEffect,
  useMemo,
  useState
} from 'react';

/** Longer code is not highlighted, because that would block the notebook. */
const MAX_LENGTH = 20_000;
/** A narrow panel has no room to wrap further in. */
const DEEPEST_INDENT = 8;

export const LanguagesContext = createContext<IEditorLanguageRegistry | null>(
  null
);

interface Line {
  text: string;
  nodes: ReactNode[];
}

/** For the element of a line, which wraps below its own indentation. */
interface LineProps {
  children: ReactNode;
  style: CSSProperties & { '--jp-sidecell-indent': string };
}

/**
 * The lines of some code, in the colours of JupyterLab's editor. `language` is a name or
 * a file's extension. While the code changes, the lines that stay the same stay coloured.
 */
export function useHighlighted(code: string, language: string): LineProps[] {
  const languages = useContext(LanguagesContext);
  const [coloured, setColoured] = useState<Line[]>([]);
  useEffect(() => {
    let wanted = true;
    // Code is still readable if its language fails to load.
    highlight(code, language, languages).then(
      lines => wanted && setColoured(lines),
      () => undefined
    );
    return () => {
      wanted = false;
    };
  }, [code, language, languages]);
  return useMemo(
    () =>
      code.split('\n').map((text, index) => {
        const line = coloured[index];
        const indent = Math.min(text.search(/[^ ]|$/), DEEPEST_INDENT);
        return {
          children: line?.text === text ? line.nodes : text,
          style: { '--jp-sidecell-indent': `${indent}ch` }
        };
      }),
    [code, coloured]
  );
}

async function highlight(
  code: string,
  name: string,
  languages: IEditorLanguageRegistry | null
): Promise<Line[]> {
  const language =
    name && (languages?.findByName(name) ?? languages?.findByExtension(name));
  if (!languages || !language || code.length > MAX_LENGTH) {
    return [];
  }
  const host = document.createElement('div');
  await languages.highlight(code, language, host);
  let line: Line = { text: '', nodes: [] };
  const lines = [line];
  for (const node of host.childNodes) {
    const className = node instanceof Element ? node.className : undefined;
    (node.textContent ?? '').split('\n').forEach((text, index) => {
      if (index > 0) {
        line = { text: '', nodes: [] };
        lines.push(line);
      }
      line.text += text;
      line.nodes.push(
        <span key={line.nodes.length} className={className}>
          {text}
        </span>
      );
    });
  }
  return lines;
}
