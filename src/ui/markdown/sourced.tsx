import React, { useMemo } from 'react';
import { originsOf } from '../../agent/answer/origins';
import { TaskEntry } from '../../task/entry';
import { useChat, useServices } from '../services';
import { OriginsContext } from './figures';
import { Markdown } from './markdown';

interface Props {
  text: string;
  /** The entry that holds the text. Absent while the text streams in. */
  entry?: TaskEntry;
}

/** A reply or a result, with the origins of its figures. */
export function SourcedMarkdown({ text, entry }: Props): JSX.Element {
  const { projects, policy } = useServices();
  const { log, workspace } = useChat().task;
  const { rules, globalInstructions } = projects.get(workspace.path);
  const given = [
    globalInstructions,
    policy.value.rules,
    ...rules.map(rule => rule.text)
  ].join('\n');
  const origins = useMemo(
    () => entry && originsOf(text, entry, log, given),
    [text, entry, log, given]
  );
  return (
    <OriginsContext.Provider value={origins}>
      <Markdown text={text} streaming={!entry} />
    </OriginsContext.Provider>
  );
}
