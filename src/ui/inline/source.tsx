import React, { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { CellType } from '../../notebook/cell';
import { useTrans } from '../translation';
import { useInline } from './context';
import { DiffOptions, DiffView } from './diff-view';

interface Props extends Partial<
  Pick<DiffOptions, 'original' | 'onChange' | 'onResolved'>
> {
  text: string;
  cellType: CellType;
  label: string;
  /** Each increase gives the text to the user, to type in. */
  amends?: number;
  /** The captions of each hunk's buttons. Without them there are none. */
  verbs?: DiffOptions['verbs'];
}

/** A cell's source, or its difference from `original`, in the colours of the notebook's editor. */
export function Source(props: Props): JSX.Element {
  const { text, cellType, original, amends } = props;
  const { layer, languages } = useInline();
  const trans = useTrans();
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const [view, setView] = useState<DiffView>();
  const mimeType = {
    code: layer.panel.content.codeMimetype,
    markdown: 'text/x-ipythongfm',
    raw: 'text/plain'
  }[cellType];
  const decidable = props.verbs !== undefined;
  useLayoutEffect(() => {
    latest.current = props;
  });
  useEffect(() => {
    let made: DiffView | undefined;
    let wanted = true;
    // Code is still readable if its language fails to load.
    const loading = languages.getLanguage(mimeType).catch(() => null);
    void loading.then(language => {
      const { text, label, verbs } = latest.current;
      if (wanted && host.current) {
        made = new DiffView(host.current, text, language?.support ?? [], {
          original,
          label,
          verbs,
          fold: trans.__('%1 unchanged lines', '$'),
          onChange: changed => latest.current.onChange?.(changed),
          onResolved: () => latest.current.onResolved?.()
        });
        setView(made);
      }
    });
    return () => {
      wanted = false;
      made?.dispose();
    };
  }, [decidable, languages, mimeType, original, trans]);
  useLayoutEffect(() => view?.setText(text), [view, text]);
  const amended = useRef(amends);
  useEffect(() => {
    if (view && amends !== amended.current) {
      amended.current = amends;
      view.amend();
    }
  }, [view, amends]);
  return <div ref={host} className="jp-sidecell-inline-source" />;
}
