import type { Kernel } from '@jupyterlab/services';
import { hasHelpers, HelperLanguage } from '../notebook/variables';
import { answerSentAhead, askHelper, unsupported } from './helper-protocol';
import { HELPERS } from './helper-sources';
import { askPython, askR } from './helper-transports';

const TRANSPORTS: Record<HelperLanguage, typeof askPython> = {
  python: askPython,
  r: askR
};

/** Calls "module.function" of `kernel/` in an idle kernel, installing the helpers if it lacks them. */
export async function callHelper(
  connection: Kernel.IKernelConnection,
  language: string,
  helper: string,
  args: Record<string, unknown>,
  latestReply?: unknown
): Promise<unknown> {
  if (!hasHelpers(language)) {
    throw unsupported();
  }
  const ahead = answerSentAhead(latestReply, helper, args);
  if (ahead) {
    return ahead.value;
  }
  return askHelper(
    (loader, request) => TRANSPORTS[language](connection, loader, request),
    HELPERS[language],
    helper,
    args
  );
}
