import { MainAreaWidget } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Widget } from '@lumino/widgets';
import { z } from 'zod';
import '../../../style/panel.css';
import { addTab } from '../../lab/tabs';
import { panelAt, verifierOf } from '../../lab/verify/verifiers';
import { logoIcon } from '../../ui/icons';
import { reporting } from '../../ui/project/dialogs';
import { showCell } from '../../ui/show-cell';
import { confirmEffect, reportingFailure } from '../../ui/verify/dialogs';
import { createReport } from '../../ui/verify/report';
import { fixRequest } from '../../tools/execute/verify-report';
import { CellResult, isOk, Status } from '../../verify/report';
import type { Application } from '../core/services';

/** In a narrower notebook, in px, a report beside it would leave too little of both. */
const SIDE_BY_SIDE = 1200;
const verifyArguments = z.object({ path: z.string().optional() });
const reports = new WeakMap<NotebookPanel, Widget>();

interface Verdict {
  ok: boolean;
  cells: { id: string; status: Status }[];
}

/** Resolves once the clean kernel is gone. */
export async function verify(
  application: Application,
  args: unknown
): Promise<Verdict> {
  const { documents, notebooks, trans } = application;
  const parsed = verifyArguments.safeParse(args);
  if (!parsed.success) {
    throw new Error(z.prettifyError(parsed.error));
  }
  const given = parsed.data.path ?? notebooks.current;
  if (given === undefined) {
    throw new Error(trans.__('Open a notebook first.'));
  }
  const path = documents.services.contents.normalize(given);
  await notebooks.open(path);
  const panel = panelAt(documents, path);
  if (!panel) {
    throw new Error(trans.__('%1 is not open as a notebook.', path));
  }
  const results = await askAndRun(application, panel);
  return {
    ok: isOk(results),
    cells: results.map(({ id, status }) => ({ id, status }))
  };
}

export function start(application: Application, panel: NotebookPanel): void {
  reportingFailure(askAndRun(application, panel), application.trans);
}

async function askAndRun(
  { trans }: Application,
  { context }: NotebookPanel
): Promise<readonly CellResult[]> {
  await context.ready;
  return verifierOf(context).run(effect => confirmEffect(effect, trans));
}

/** Opens the report beside or below its notebook, with which it closes. */
export function showReport(
  application: Application,
  panel: NotebookPanel
): void {
  const { shell } = application.app;
  let report = reports.get(panel);
  if (!report || report.isDisposed) {
    report = reportOf(application, panel);
    reports.set(panel, report);
    const wide = panel.node.offsetWidth >= SIDE_BY_SIDE;
    addTab(shell, report, {
      mode: wide ? 'split-right' : 'split-bottom',
      ref: panel.id
    });
  }
  shell.activateById(report.id);
}

function reportOf(application: Application, panel: NotebookPanel): Widget {
  const { app, notebooks, trans } = application;
  const { context } = panel;
  const verifier = verifierOf(context);
  const fix = async (result: CellResult): Promise<void> => {
    const { path } = context;
    const prompt = fixRequest(result, await notebooks.bind(path).notebook());
    await app.commands.execute('sidecell:ask', { prompt, mode: 'code', path });
  };
  const content = createReport(
    {
      verifier,
      onVerify: () => start(application, panel),
      onReveal: ({ id }) => showCell(notebooks, context.path, id, trans),
      onFix: it =>
        void reporting(trans.__('Sidecell could not be asked'), () => fix(it))
    },
    trans
  );
  const report = new MainAreaWidget({ content });
  const entitle = (): void => {
    report.title.label = trans.__('Verify: %1', PathExt.basename(context.path));
  };
  entitle();
  report.title.icon = logoIcon;
  context.pathChanged.connect(entitle, report);
  panel.disposed.connect(() => report.dispose(), report);
  return report;
}
