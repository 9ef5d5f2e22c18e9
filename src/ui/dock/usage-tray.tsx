import React, { Fragment, useState } from 'react';
import { dollars } from '../../task/dollars';
import { Usage } from '../../task/message';
import { Translation } from '../../base/translation';
import { ActionButton } from '../controls/buttons';
import { useChat } from '../services';
import { useTrans } from '../translation';

export function UsageTray(context: {
  used: number;
  window: number;
}): JSX.Element {
  const { conversation, task } = useChat();
  const trans = useTrans();
  // The log's length when it was last found too short to condense.
  const [tooShortAt, setTooShortAt] = useState<number>();
  const { usage, log } = task;
  const used = context.used.toLocaleString();
  const figures = [
    [
      trans.__('Context'),
      trans.__('%1 of %2', used, context.window.toLocaleString())
    ],
    [trans.__('Tokens sent'), usage.input.toLocaleString()],
    [trans.__('Of those, cached'), usage.cached?.toLocaleString()],
    [trans.__('Tokens received'), usage.output.toLocaleString()],
    [trans.__('Estimated cost'), costText(usage, trans)]
  ].filter(([, value]) => value !== undefined);
  const condense = async (): Promise<void> => {
    const { length } = log;
    await conversation.condenseNow();
    setTooShortAt(conversation.fault ? undefined : length);
  };
  return (
    <div className="jp-sidecell-tray">
      <dl>
        {figures.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      {task.children.length > 0 && (
        <p className="jp-sidecell-hint">
          {trans.__('The totals include the subtasks.')}
        </p>
      )}
      <div className="jp-sidecell-actions">
        <ActionButton
          title={trans.__('Replace the older steps by a summary')}
          disabled={conversation.running || task !== conversation.root.active}
          onClick={() => void condense()}
        >
          {trans.__('Condense now')}
        </ActionButton>
        <span className="jp-sidecell-hint" role="status">
          {tooShortAt === log.length && trans.__('Nothing was condensed.')}
        </span>
      </div>
    </div>
  );
}

function costText({ cost, partlyPriced }: Usage, trans: Translation): string {
  if (cost === undefined) {
    return trans.__('unknown');
  }
  return partlyPriced
    ? trans.__('unknown, at least %1', dollars(cost))
    : dollars(cost);
}
