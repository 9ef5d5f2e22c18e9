import type { Kernel } from '@jupyterlab/services';
import { z } from 'zod';

const QUIETLY = {
  silent: true,
  store_history: false,
  allow_stdin: false,
  stop_on_error: false
};

const plainText = z.object({ data: z.object({ 'text/plain': z.string() }) });

/** Evaluates a user expression, which IPython keeps out of its history. */
export async function askPython(
  connection: Kernel.IKernelConnection,
  loader: string,
  request: string
): Promise<string | undefined> {
  // A JSON string is also a Python string. The expression binds no name, and reads none that users shadow.
  const load = `__import__('builtins').exec(${JSON.stringify(loader)}, scope)`;
  const answer = `(lambda scope: ${load} or scope['answer'](${JSON.stringify(request)}))({})`;
  const { content } = await connection.requestExecute({
    ...QUIETLY,
    code: '',
    user_expressions: { answer }
  }).done;
  if (content.status !== 'ok') {
    return undefined;
  }
  const result = plainText.safeParse(content.user_expressions?.answer);
  return result.data?.data['text/plain'] ?? '';
}

const displayed = z.object({
  data: z.object({ 'application/vnd.sidecell.reply': z.string() })
});

/** Runs the loader silently, and reads what it displays. */
export async function askR(
  connection: Kernel.IKernelConnection,
  loader: string,
  request: string
): Promise<string | undefined> {
  // The kernel's locale may not be UTF-8.
  const ascii = request.replace(
    /[^ -~]/g,
    unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  );
  const future = connection.requestExecute({
    ...QUIETLY,
    code: `base::local({\n${loader}\nanswer(${JSON.stringify(ascii)})\n}, base::new.env(parent = base::baseenv()))`
  });
  let answer = '';
  future.onIOPub = ({ content }) => {
    const bundle = displayed.safeParse(content).data?.data;
    answer = bundle?.['application/vnd.sidecell.reply'] ?? answer;
  };
  // IRkernel reports no idle status for a request that it drops, so `done` would never settle.
  const dropped = new Promise<undefined>(resolve => {
    future.onReply = ({ content }) => {
      if (content.status !== 'ok' && content.status !== 'error') {
        resolve(undefined);
      }
    };
  });
  try {
    return await Promise.race([dropped, future.done.then(() => answer)]);
  } finally {
    future.dispose();
  }
}
