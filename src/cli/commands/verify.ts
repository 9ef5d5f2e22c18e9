import { messageOf } from '../../base/errors';
import { subjectOf } from '../../document/subject';
import { EXIT, ExitStatus } from '../exit';
import { draw } from '../images';
import { FileDocument } from '../notebook/file-document';
import { FileNotebook } from '../notebook/file-notebook';
import { Server } from '../server/server';
import { Slots } from '../slots';
import { print, say } from '../terminal/output';
import { Verdict, verifyNotebook } from '../verdict';

/** How many kernels start ahead of their turn. For a small notebook, the start is most of the time. */
const AHEAD = 2;

export interface VerifyOptions {
  jobs: number;
  json?: boolean;
  server?: string;
  yes?: boolean;
}

/** `sidecell verify`. It writes no notebook, and starts no kernel but the clean ones. */
export async function verify(
  starting: Promise<Server>,
  { files, jobs, json, yes }: VerifyOptions & { files: string[] },
  interrupt: AbortSignal
): Promise<ExitStatus> {
  const server = await starting;
  const stop = AbortSignal.any([interrupt, server.lost]);
  const queue = files
    .map(file => ({ file, path: server.pathOf(file) }))
    .entries();
  const verdicts: (Verdict & { path: string })[] = [];
  const slots = new Slots(jobs);
  const work = async (): Promise<void> => {
    for (const [index, { file, path }] of queue) {
      const turn = slots.take();
      const verdict = await verifyFile(
        server,
        path,
        { name: file, yes, turn },
        stop
      );
      await turn;
      slots.release();
      if (stop.aborted) {
        return;
      }
      verdicts[index] = { ...verdict, path: file };
      (json ? say : print)(verdict.text);
    }
  };
  await Promise.all(files.slice(0, jobs + AHEAD).map(work));
  stop.throwIfAborted();
  if (json) {
    print(
      JSON.stringify(
        verdicts.map(({ path, ok, cells, text }) => ({ path, ok, cells, text }))
      )
    );
  }
  const worst = [EXIT.failed, EXIT.waits].find(status =>
    verdicts.some(({ exit }) => exit === status)
  );
  return worst ?? EXIT.done;
}

/** A notebook that cannot be read or run fails, and the others go on. */
async function verifyFile(
  server: Server,
  path: string,
  options: { name: string; yes?: boolean; turn: Promise<void> },
  stop: AbortSignal
): Promise<Verdict> {
  let document: FileDocument | undefined;
  try {
    document = await FileDocument.read(server, path);
    const subject = subjectOf(document, draw);
    const notebook = new FileNotebook(document, () => undefined, {
      ...subject,
      async startKernel() {
        const kernel = await subject.startKernel();
        await options.turn;
        return kernel;
      }
    });
    return await verifyNotebook(notebook, options, stop);
  } catch (error) {
    const text = `${options.name}: ${messageOf(error)}`;
    return { ok: false, cells: [], text, exit: EXIT.failed };
  } finally {
    await document?.sessionContext.close();
  }
}
