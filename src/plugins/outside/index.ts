import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ICore } from '../core/token';

export const outside: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:outside',
  description: 'Answers the calls of outside agents in open notebooks.',
  autoStart: true,
  requires: [ICore, INotebookTracker],
  activate(_: JupyterFrontEnd, core: ICore, tracker: INotebookTracker) {
    const { leases, record } = core.application;
    const begun = new Map<string, AbortController>();
    const begin = async (id: string, path: string): Promise<void> => {
      const withdrawn = new AbortController();
      begun.set(id, withdrawn);
      const { answerCall } = await import('./answer-call');
      await answerCall(core, id, path, withdrawn.signal);
    };
    leases.subscribe(() => {
      // The companion begins a call's id with that of the page which it has chosen.
      const waiting = tracker
        .filter(() => true)
        .flatMap(({ context }) => leases.claims(context.path, 'call'))
        .filter(({ holder }) => holder.startsWith(`${leases.holder}.`));
      for (const [id, withdrawn] of begun) {
        if (!waiting.some(({ holder }) => holder === id)) {
          begun.delete(id);
          withdrawn.abort();
        }
      }
      for (const { holder, notebook } of waiting) {
        if (!begun.has(holder)) {
          begin(holder, notebook).catch(error => record(String(error)));
        }
      }
    });
  }
};
