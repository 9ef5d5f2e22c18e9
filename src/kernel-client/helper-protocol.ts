import { z } from 'zod';
import { Refusal } from '../base/errors';
import { KernelUnavailable } from '../notebook/kernel';

/** One language's files from `kernel/`. */
export interface HelperPackage {
  /** Sent with every request. */
  loader: string;
  /** By path. Sent when the loader asks for them. */
  sources: Record<string, string>;
  version: string;
}

/** Has the kernel's loader answer a request. Undefined if the kernel dropped it. */
export type Transport = (
  loader: string,
  request: string
) => Promise<string | undefined>;

const reply = z.discriminatedUnion('status', [
  z.object({ status: z.literal('ok'), value: z.unknown() }),
  z.object({ status: z.enum(['refused', 'failed']), message: z.string() }),
  z.object({ status: z.enum(['not-installed', 'unknown']) })
]);

/** A kernel drops the requests that are queued behind a failing cell. */
const ATTEMPTS = 3;

export async function askHelper(
  transport: Transport,
  { loader, sources, version }: HelperPackage,
  helper: string,
  args: Record<string, unknown>
): Promise<unknown> {
  const send = async (request: object): Promise<z.infer<typeof reply>> => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const text = await transport(loader, JSON.stringify(request));
      if (text !== undefined) {
        return parseReply(text);
      }
    }
    throw new KernelUnavailable(
      'The kernel dropped the request because a cell failed. Try again.'
    );
  };

  let answer = await send({ version, helper, args });
  if (answer.status === 'not-installed') {
    answer = await send({ version, helper, args, sources });
  }
  switch (answer.status) {
    case 'ok':
      return answer.value;
    case 'refused':
      throw new Refusal(answer.message);
    case 'failed':
      throw new Error(`${helper} failed in the kernel: ${answer.message}`);
    default:
      throw unsupported();
  }
}

const withPayload = z.object({ payload: z.array(z.unknown()) });
const sentAhead = z.object({
  source: z.literal('sidecell-answer'),
  helper: z.string(),
  args: z.unknown(),
  value: z.unknown()
});

/** The answer to a request, if the kernel foresaw it and put it into a cell's execute reply. */
export function answerSentAhead(
  cellReply: unknown,
  helper: string,
  args: Record<string, unknown>
): { value?: unknown } | undefined {
  return withPayload
    .safeParse(cellReply)
    .data?.payload.flatMap(it => sentAhead.safeParse(it).data ?? [])
    .find(
      it =>
        it.helper === helper && JSON.stringify(it.args) === JSON.stringify(args)
    );
}

export function unsupported(): KernelUnavailable {
  return new KernelUnavailable(
    'This is not available with this kernel. Run code in a cell instead.'
  );
}

function parseReply(text: string): z.infer<typeof reply> {
  try {
    return reply.parse(JSON.parse(text));
  } catch {
    throw unsupported();
  }
}
