import React, { useEffect, useState } from 'react';
import { watchAlerts } from './alerts';
import { useServices } from './services';
import { useTrans } from './translation';

/**
 * Announces finished replies and questions to screen readers. The streaming chat is not
 * announced.
 */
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
