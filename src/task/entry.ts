import { z } from 'zod';
import { change } from '../notebook/change';
import { dataDiff } from '../notebook/kernel-undo';
import { systemInfo } from '../workspace/system-info';
import { storedAttachment, storedImage, turnMode } from './attachment';
import { findings } from './findings';
import { HOST_KINDS } from '../notebook/leases';
import { replay, toolCall, usage } from './message';
import { reverted, runEnd, runRecord, runStart } from './undo-facts';

/** Each version only adds to the one before, so an older log is read, and continued, as it is. */
export const LOG_VERSION = 2;

export const effect = z.enum([
  'read',
  'edit',
  'execute',
  'external',
  'mcp',
  'delegate'
]);
export type Effect = z.infer<typeof effect>;

export const todo = z.object({
  content: z.string().min(1),
  status: z.enum(['pending', 'in_progress', 'completed']),
  activeForm: z.string().optional()
});
export type Todo = z.infer<typeof todo>;

/** `notebook` is absent for the task's own. */
const cellRef = z.object({ notebook: z.string().optional(), id: z.string() });
export type CellRef = z.infer<typeof cellRef>;

/** Fingerprints of a cell's source and of its last run, as the model was told of them. */
const cellMark = cellRef.extend({
  source: z.string(),
  run: z.string(),
  /** The user has edited the source, and the model was shown only a part of it. */
  unread: z.boolean().optional()
});
export type CellMark = z.infer<typeof cellMark>;

/** What a call did to its task. It is part of the call's end, so that a cut log has both or neither. */
const outcome = z.object({
  mode: z.string().optional(),
  todos: z.array(todo).optional(),
  /** The name of the error that its code raised. */
  raised: z.string().optional(),
  /** The result that the model presents. */
  completion: z.string().optional(),
  /** The user's own words: an answer, or the reason for a rejection. */
  said: z.string().optional(),
  /** Fingerprints of the files that the model has read or written, by path. */
  files: z.record(z.string(), z.string()).optional()
});
export type Outcome = z.infer<typeof outcome>;

/** What the user is shown of a call. */
const callView = z.object({
  callId: z.string(),
  title: z.string(),
  changes: z.array(change),
  code: z.string().optional(),
  detail: z.string().optional(),
  cell: cellRef.optional(),
  /** The ids of the cells that it runs in order, if there are several. */
  batch: z.array(z.string()).optional()
});
export type CallView = z.infer<typeof callView>;

/** Stop gives `running` while the call's code has not ended, and `ran-on` if that ran to its end. */
const callStatus = z.enum([
  'ok',
  'error',
  'rejected',
  'skipped',
  'stopped',
  'running',
  'ran-on',
  'unfinished',
  'unknown'
]);
export type CallStatus = z.infer<typeof callStatus>;

const observation = z.object({
  text: z.string(),
  /** Whether this is a whole overview, which makes earlier ones void. */
  whole: z.boolean(),
  marks: z.array(cellMark),
  /** All cell ids, if they differ from those that the model knew. */
  order: z.array(z.string()).optional(),
  activeCell: z.string().optional(),
  kernel: z.object({ state: z.string(), process: z.string().optional() }),
  /** Summaries of the variables that changed; null for one that is gone. */
  variables: z.record(z.string(), z.string().nullable()),
  /** What the model now knows of stale cells and missing names. */
  stale: z.string().optional()
});
export type Observation = z.infer<typeof observation>;

/** Tokens in the conversation after a reply. `prompt` is a fingerprint of the model, prompt and tools. */
const contextUse = z.object({
  used: z.number(),
  window: z.number(),
  prompt: z.string()
});

/** An agent that calls from outside. `session` is one run of its `sidecell mcp`. */
export const outsideAgent = z.object({ name: z.string(), session: z.string() });
export type OutsideAgent = z.infer<typeof outsideAgent>;

const remedy = z.enum(['retry', 'settings', 'use-xml', 'continue']);
export type Remedy = z.infer<typeof remedy>;

const turnEnd = z.object({
  status: z.enum(['done', 'stopped', 'error']),
  /** The answer, or why there is none. */
  text: z.string(),
  remedy: remedy.optional(),
  /** The text of a reply that was cut off. */
  partial: z.string().optional(),
  /** What the task's tree had cost, if the spending limit paused it. */
  spent: z.number().optional()
});
export type TurnEnd = z.infer<typeof turnEnd>;

/** The facts about a task that its summary repeats. */
export const standing = z.object({
  notebook: z.string(),
  mode: z.string(),
  title: z.string(),
  parent: z.string().optional()
});
export type Standing = z.infer<typeof standing>;

const entryOf = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape
) => z.object({ type: z.literal(type), ...shape }); // eslint-disable-line @typescript-eslint/explicit-function-return-type

/** docs/development/task-log.md describes each kind. */
export const fact = z.discriminatedUnion('type', [
  entryOf('started', {
    version: z.number(),
    notebook: z.string(),
    mode: z.string(),
    parent: z.string().optional()
  }),
  entryOf('moved', { notebook: z.string() }),
  entryOf('titled', { title: z.string() }),
  entryOf('system', { info: systemInfo }),
  entryOf('user', {
    text: z.string(),
    attachments: z.array(storedAttachment).optional(),
    mode: turnMode.optional(),
    /** Set where the entry stands for a message that only an outside agent has read. */
    agent: outsideAgent.optional()
  }),
  entryOf('reminder', {
    text: z.string(),
    /** What was wrong with the answer, unless it left work open. */
    about: z.enum(['call', 'figures']).optional()
  }),
  entryOf('cued', { text: z.string() }),
  entryOf('briefed', {
    text: z.string(),
    /** The only endpoint to which the text may go, if it is from other tasks. */
    endpoint: z.string().optional()
  }),
  entryOf('files-shown', {
    text: z.string(),
    /** The data files that were found, and those that the text describes. */
    listed: z.array(z.string()),
    described: z.array(z.string())
  }),
  entryOf('fell-back', { model: z.string() }),
  entryOf('observed', observation.shape),
  entryOf('reply', {
    text: z.string(),
    reasoning: z.string().optional(),
    calls: z.array(toolCall),
    model: z.string(),
    /** A fingerprint of the endpoint that was asked. */
    endpoint: z.string().optional(),
    usage: usage.optional(),
    replay: replay.optional(),
    context: contextUse.optional()
  }),
  entryOf('asked', callView.shape),
  entryOf('allowed', {
    effects: z.array(effect),
    scope: z.string().optional()
  }),
  entryOf('revoked', { effect, scope: z.string().optional() }),
  entryOf('tool-started', {
    ...callView.shape,
    waits: z.boolean().optional(),
    /** The hash of the saved copy of the cells that it deletes, and their order. */
    stored: z.string().optional(),
    /** Whether it may have effects that undo cannot take back. */
    outside: z.boolean().optional()
  }),
  entryOf('run-started', runStart.shape),
  entryOf('run-ended', runEnd.shape),
  entryOf('outputs-saved', { step: z.string(), run: runRecord }),
  entryOf('delegated', { callId: z.string(), child: z.string() }),
  entryOf('tool-ended', {
    callId: z.string(),
    status: callStatus,
    text: z.string(),
    /** Whether the changes of its start were written. */
    applied: z.boolean().optional(),
    images: z.array(storedImage).optional(),
    marks: z.array(cellMark).optional(),
    /** Whose choice it is that the call was refused. */
    deniedBy: z.enum(['mode', 'user', 'administrator']).optional(),
    diff: dataDiff.optional(),
    findings: findings.optional(),
    ...outcome.shape
  }),
  /** What became of the code of a call that ended as `running` or `unfinished`. */
  entryOf('code-ended', {
    callId: z.string(),
    status: callStatus,
    text: z.string(),
    /** Whether the model had left it running, and is to go on with this result. */
    wakes: z.boolean().optional(),
    images: z.array(storedImage).optional(),
    marks: z.array(cellMark).optional(),
    diff: dataDiff.optional()
  }),
  entryOf('handed-over', { to: z.enum(HOST_KINDS) }),
  entryOf('mode', {
    mode: z.string(),
    /** The task's own mode, while it borrows this one for a turn. */
    returnTo: z.string().optional(),
    /** Whether this only ends such a loan. */
    returned: z.boolean().optional()
  }),
  entryOf('profile', {
    mode: z.string(),
    id: z.string(),
    /** Whether the user picked it, which replaces the task's model in its other modes too. */
    picked: z.boolean().optional()
  }),
  entryOf('todos', { todos: z.array(todo) }),
  entryOf('condensed', {
    method: z.enum(['pruned', 'summarized', 'truncated']),
    /** It applies to the entries before this position in the log. */
    upTo: z.number(),
    summary: z.string().optional(),
    /** What the model reads in place of those entries, unless they were only pruned. */
    recap: z.string().optional(),
    tokensBefore: z.number(),
    tokensAfter: z.number(),
    usage: usage.optional()
  }),
  entryOf('reverted', reverted.shape),
  entryOf('rewound', { to: z.number() }),
  entryOf('notice', {
    text: z.string(),
    /** The figures of the answer above that no output, file or message shows. */
    uncomputed: z.array(z.string()).optional()
  }),
  /** Stands for a line that cannot be read, so that the others keep their positions. */
  entryOf('damaged', {
    text: z.string(),
    /** What is known from elsewhere of the facts that the line may have held. */
    known: standing.partial()
  }),
  entryOf('turn-ended', turnEnd.shape),
  entryOf('closed', { status: z.enum(['completed', 'abandoned']) })
]);

export type Fact = z.infer<typeof fact>;

/** One fact about a task, with when it was written (ms since 1970) and its position in the log. */
export type TaskEntry = Fact & { time: number; index: number };

export type EntryOf<Type extends TaskEntry['type']> = Extract<
  TaskEntry,
  { type: Type }
>;
