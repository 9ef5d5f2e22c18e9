import { ToolCall } from '../../task/message';
import { newCallId } from '../call-id';
import { CallArguments, isJsonObject } from '../call-arguments';
import { CallDelta } from './chunk';

interface PartialCall {
  index?: number | null;
  /** As the server gave it. */
  givenId?: string;
  id?: string;
  name: string;
  arguments: CallArguments;
  extra?: unknown;
}

/** Joins the fragments of tool calls, which servers number and name in many ways. */
export class CallAssembler {
  private readonly drafts: PartialCall[] = [];

  /** Some servers count from `call_0` in every reply, so `usedIds` are replaced. */
  constructor(private readonly usedIds: Set<string>) {}

  /** The call so far, once it has a name. */
  add(delta: CallDelta): ToolCall | undefined {
    const draft = this.draftFor(delta);
    const fragment = delta.function?.arguments ?? '';
    draft.givenId ||= delta.id ?? undefined;
    draft.name ||= delta.function?.name ?? '';
    draft.arguments.add(
      typeof fragment === 'string' ? fragment : JSON.stringify(fragment)
    );
    draft.extra = delta.extra_content ?? draft.extra;
    return draft.name ? this.callOf(draft) : undefined;
  }

  finish(): { call: ToolCall; extra: unknown }[] {
    return this.drafts
      .filter(draft => draft.name || draft.arguments.text)
      .map(draft => ({
        call: {
          ...this.callOf(draft),
          arguments: draft.arguments.finish()
        },
        extra: draft.extra ?? null
      }));
  }

  private draftFor(delta: CallDelta): PartialCall {
    const known = this.continued(delta);
    if (known) {
      return known;
    }
    const draft = {
      index: delta.index,
      name: '',
      arguments: new CallArguments()
    };
    this.drafts.push(draft);
    return draft;
  }

  /** The call that a delta continues, unless it starts one. */
  private continued({
    index,
    id,
    function: f
  }: CallDelta): PartialCall | undefined {
    const candidates = id
      ? this.drafts.filter(({ givenId, name }) =>
          givenId ? givenId === id : !name
        )
      : this.drafts;
    const numbered = typeof index === 'number';
    const atIndex = candidates.findLast(d => numbered && d.index === index);
    if (!f?.name) {
      return atIndex ?? candidates.at(-1);
    }
    const draft = numbered ? atIndex : candidates.at(-1);
    if (!draft?.name) {
      return draft;
    }
    // Some servers repeat the name in every fragment; others send whole calls that look alike.
    const mayStart = !!f.arguments || (!id && !numbered);
    const awaited =
      draft.arguments.isEmpty && (!!id || isUnfinished(f.arguments));
    const startsAnew =
      draft.name !== f.name ||
      (mayStart && !awaited && isJsonObject(draft.arguments.text));
    return startsAnew ? undefined : draft;
  }

  private callOf(draft: PartialCall): ToolCall {
    const { givenId } = draft;
    draft.id ??= givenId && !this.usedIds.has(givenId) ? givenId : newCallId();
    this.usedIds.add(draft.id);
    return { id: draft.id, name: draft.name, arguments: draft.arguments.text };
  }
}

function isUnfinished(fragment: unknown): boolean {
  return typeof fragment === 'string' && !!fragment && !isJsonObject(fragment);
}
