import { PathExt } from '@jupyterlab/coreutils';
import React, { ReactNode } from 'react';
import { Change } from '../../notebook/change';
import { Translation } from '../../base/translation';
import { Code } from '../code/code-block';
import { Diff } from '../code/diff';
import { useTrans } from '../translation';

interface Props {
  change: Change;
  /** The kernel's language. */
  language: string;
  /** Whether this is the call's only change, so that the call's title already describes it. */
  alone: boolean;
}

/** Hides the deletion of a blank cell, which a new cell may be replacing. */
export function isWorthShowing(change: Change): boolean {
  return change.kind !== 'delete' || change.before.trim() !== '';
}

export function ChangeView({ change, language, alone }: Props): JSX.Element {
  const trans = useTrans();
  const elsewhere = 'notebook' in change ? change.notebook : undefined;
  const caption = captionOf(change, trans);
  const content = contentOf(change, languageOf(change, language));
  const plain = alone && content && !elsewhere && change.kind !== 'file';
  return (
    <figure>
      {!plain && (
        <figcaption>
          {elsewhere ? trans.__('%1 in %2', caption, elsewhere) : caption}
        </figcaption>
      )}
      {content}
    </figure>
  );
}

function languageOf(change: Change, kernel: string): string {
  if ('path' in change) {
    return PathExt.extname(change.path).slice(1);
  }
  return change.cellType === 'code' ? kernel : change.cellType;
}

function captionOf(change: Change, trans: Translation): string {
  switch (change.kind) {
    case 'insert':
      return trans.__('New cell');
    case 'edit':
      return change.before.trim()
        ? trans.__('Changed cell')
        : trans.__('New cell');
    case 'move':
      return change.after === null
        ? trans.__('Moves the cell to the top')
        : trans.__('Moves the cell');
    case 'delete':
      return trans.__('Deleted cell');
    case 'create-notebook':
      return trans.__('New notebook %1', change.path);
    case 'file':
      return change.before === null
        ? trans.__('New file %1', change.path)
        : change.path;
  }
}

function contentOf(change: Change, language: string): ReactNode {
  switch (change.kind) {
    case 'insert':
      return <Code code={change.after} language={language} />;
    case 'edit':
    case 'file':
      return change.before?.trim() ? (
        <Diff before={change.before} after={change.after} language={language} />
      ) : (
        <Code code={change.after} language={language} />
      );
    case 'delete':
      return <Diff before={change.before} after="" language={language} />;
    default:
      return null;
  }
}
