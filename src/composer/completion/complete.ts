import { Connection } from '../../model/connection';
import { ModelRequest } from '../../model/model';
import { untilAborted } from '../../base/abort';
import { namesIn } from '../../workspace/columns';
import { Refusal } from '../../base/errors';
import { newStandIn } from '../../privacy/stand-ins';
import { Workspace } from '../../workspace/workspace';
import { insertionOf, MOST_LINES } from './insertion';
import instructions from './instructions.md';
import { questionFor } from './question';

const MOST_TOKENS = 2000;
/** How long an idle kernel is given to list its columns, in ms. */
const PATIENCE = 300;
/** A reply is cut off here. The limit leaves room for the model to repeat code before the caret. */
const LONGEST_REPLY = { lines: 4 * MOST_LINES, characters: 4000 };

export interface CompletionRequest {
  workspace: Workspace;
  cellId: string;
  /** The cell's source as the editor has it, and the caret's position there. */
  text: string;
  offset: number;
}

interface CompletionContext {
  /** The connection must not retry, because the answer would come too late. */
  connect(): Promise<Connection>;
  redact(text: string): Promise<string>;
}

/** The code to suggest at the caret. Empty if the cell may not be sent or the reply is unusable. */
export async function complete(
  { workspace, cellId, text, offset }: CompletionRequest,
  context: CompletionContext,
  signal: AbortSignal
): Promise<string> {
  const notebook = await workspace.notebook();
  const cells = notebook.cells();
  const cell = cells.find(({ id }) => id === cellId);
  if (cell?.type !== 'code' || cell.private || cell.source !== text) {
    return '';
  }
  const [connection, names, ignored] = await untilAborted(
    Promise.all([
      context.connect(),
      namesIn(notebook, PATIENCE),
      isIgnored(workspace)
    ]),
    signal
  );
  if (ignored) {
    return '';
  }
  const { language } = notebook.kernel;
  const budget = Math.min(MOST_TOKENS, connection.contextWindow / 2);
  const question = questionFor(
    { cells, cell, offset, language },
    names,
    budget
  );
  const masked = await untilAborted(context.redact(question), signal);
  const messages = [{ role: 'user' as const, text: masked, images: [] }];
  const request = { system: instructions.trim(), messages, tools: [] };
  const reply = await replyTo(request, connection, signal);
  const insertion = insertionOf(
    reply,
    text.slice(0, offset),
    text.slice(offset)
  );
  return newStandIn(insertion) ? '' : insertion;
}

/** Completions are requested automatically, so they must respect the ignore files too. */
async function isIgnored({ files, path }: Workspace): Promise<boolean> {
  try {
    await files.resolve(`./${path.replace(/^.*\/|^[^/]*:/, '')}`);
    return false;
  } catch (error) {
    if (error instanceof Refusal) {
      return true;
    }
    throw error;
  }
}

async function replyTo(
  request: ModelRequest,
  { model }: Connection,
  signal: AbortSignal
): Promise<string> {
  let reply = '';
  for await (const event of model.stream(request, signal)) {
    if (event.type === 'text') {
      reply += event.text;
    } else if (event.type === 'retry') {
      reply = '';
    }
    if (
      reply.length > LONGEST_REPLY.characters ||
      reply.split('\n').length > LONGEST_REPLY.lines
    ) {
      return reply.slice(0, reply.lastIndexOf('\n') + 1);
    }
  }
  return reply;
}
