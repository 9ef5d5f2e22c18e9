import React, { useEffect, useState } from 'react';
import { messageOf } from '../../base/errors';
import { ActionButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { ServerProps } from './use-choose';

/** Offers to sign in to a server that asks for it, and to sign out again. */
export function SignIn({ path, server }: ServerProps): JSX.Element {
  const { mcp } = useServices();
  const trans = useTrans();
  const [attempt, setAttempt] = useState<AbortController>();
  const [page, setPage] = useState<URL>();
  const [fault, setFault] = useState('');
  useEffect(() => () => attempt?.abort(), [attempt]);
  const visit = (url: URL): void => {
    setPage(url);
    window.open(url, '_blank', 'noopener');
  };
  const signIn = async (): Promise<void> => {
    const controller = new AbortController();
    const { signal } = controller;
    setAttempt(controller);
    setFault('');
    await mcp
      .signIn(path, server, visit, signal)
      .catch(error => setFault(signal.aborted ? '' : messageOf(error)));
    setAttempt(undefined);
    setPage(undefined);
  };
  const signOut = (): Promise<void> =>
    reporting(trans.__('Could not sign out'), () => mcp.signOut(path, server));
  return (
    <>
      {fault && <p className="jp-sidecell-project-fault">{fault}</p>}
      {page && (
        <a
          className="jp-sidecell-link"
          href={page.href}
          target="_blank"
          rel="noopener noreferrer"
        >
          {trans.__('Finish signing in at %1', page.host)}
        </a>
      )}
      <div className="jp-sidecell-choices">
        {server.challenge !== undefined && (
          <ActionButton
            primary={!attempt}
            onClick={() => (attempt ? attempt.abort() : void signIn())}
          >
            {attempt ? trans.__('Cancel') : trans.__('Sign in')}
          </ActionButton>
        )}
        {server.entry.signedIn && !attempt && (
          <ActionButton onClick={() => void signOut()}>
            {trans.__('Sign out')}
          </ActionButton>
        )}
      </div>
    </>
  );
}
