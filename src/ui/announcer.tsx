import React, { useEffect, useState } from 'react';
import { watchAlerts } from './alerts';
import { useServices } from './services';
import { useTrans } from './translation';

/** Has screen readers say finished replies and questions. The chat itself is silent, as it streams. */
export function Announcer(): JSX.Element {
  const { agent } = useServices();
  const trans = useTrans();
  const [said, setSaid] = useState({ text: '', count: 0 });
  useEffect(
    () =>
      watchAlerts(agent, trans, (conversation, alert) => {
        if (conversation === agent.shown) {
          setSaid(({ count }) => ({
            text: alert?.text ?? '',
            count: count + 1
          }));
        }
      }),
    [agent, trans]
  );
  return (
    <div className="jp-sr-only jp-sidecell-announcer" aria-live="polite">
      <span key={said.count}>{said.text}</span>
    </div>
  );
}
