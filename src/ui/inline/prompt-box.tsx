import { Cell } from '@jupyterlab/cells';
import { Notebook } from '@jupyterlab/notebook';
import { Widget } from '@lumino/widgets';
import React, { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { addToCell, removeFromCell } from '../../lab/inline/cell-slot';
import { Translation } from '../../base/translation';
import { ActionButton } from '../controls/buttons';
import { TextBox } from '../controls/text-box';
import { Frame } from './frame';

interface Options {
  title: string;
  /** Whether it stands where a new cell would, and not in the cell. */
  below: boolean;
  trans: Translation;
}

/**
 * Opens a box at a cell, and resolves with what the user sends from it. It is loaded at start-up,
 * since keys that came before it would be notebook commands.
 */
export async function askAtCell(
  notebook: Notebook,
  cell: Cell,
  options: Options
): Promise<string | undefined> {
  const place = options.below ? 'end' : 'input';
  const open = cell.node.querySelector<HTMLElement>(
    `[data-prompt="${place}"] textarea`
  );
  if (open) {
    open.focus();
    return undefined;
  }
  const widget = new Widget();
  widget.node.dataset.prompt = place;
  const root = createRoot(widget.node);
  const answer = new Promise<string | undefined>(resolve => {
    widget.disposed.connect(() => resolve(undefined));
    flushSync(() => root.render(<PromptBox {...options} onDone={resolve} />));
  });
  const index = notebook.widgets.indexOf(cell);
  await Promise.allSettled([
    addToCell(cell, widget, place),
    cell.inViewport || notebook.scrollToItem(index)
  ]);
  widget.node.querySelector('textarea')?.focus();
  const text = await answer;
  removeFromCell(cell, widget);
  root.unmount();
  return text;
}

function PromptBox(
  props: Options & { onDone: (text?: string) => void }
): JSX.Element {
  const { title, below, trans, onDone } = props;
  const [value, setValue] = useState('');
  const text = value.trim();
  const submit = (): void => (text ? onDone(text) : undefined);
  const question = below
    ? trans.__('What should the new cell do?')
    : trans.__('What should change?');
  const actions = (
    <>
      <ActionButton primary disabled={!text} onClick={submit}>
        {trans.__('Send')}
      </ActionButton>
      <ActionButton onClick={() => onDone()}>{trans.__('Cancel')}</ActionButton>
    </>
  );
  return (
    <Frame title={title} actions={actions}>
      <div className="jp-sidecell-inline-body">
        <TextBox
          label={question}
          placeholder={question}
          value={value}
          onChange={setValue}
          onSubmit={submit}
          onCancel={() => onDone()}
        />
      </div>
    </Frame>
  );
}
