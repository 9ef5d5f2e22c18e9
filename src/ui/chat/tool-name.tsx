import React from 'react';
import { useTrans } from '../translation';
import { toolLabel } from './call-words';

/** Stands for the title of a call that has none yet. */
export function ToolName({ name }: { name: string }): JSX.Element {
  return <span>{toolLabel(name, useTrans()) ?? <code>{name}</code>}</span>;
}
