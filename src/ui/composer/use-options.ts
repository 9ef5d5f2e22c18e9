import { useEffect, useMemo, useState } from 'react';
import { Origin } from '../../composer/drafts/message-draft';
import { Slash, slashesOf } from '../../composer/drafts/slash';
import { Trigger } from '../../composer/drafts/trigger';
import { matching, startsName } from '../../composer/mentions/matching';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

/** Before anything is typed, each source shows only a few options. */
const SHOWN = { ofEachAtFirst: 4, inAll: 50 };

/** One line of either menu. */
export interface Option {
  id: string;
  kind: string;
  label: string;
  detail?: string;
  /** Set only for mentions. */
  origin?: Origin;
}

export interface Options {
  options: Option[];
  /** Whether the first option is what the user has begun to type, so that Enter may take it. */
  sure: boolean;
  /** Whether a source has yet to answer. */
  searching: boolean;
}

export function useSlashes(): Slash[] {
  const { app, projects } = useServices();
  const { active } = useChat().conversation.root;
  const trans = useTrans();
  const actions = [
    {
      name: 'new',
      description: trans.__('Start a new task'),
      command: 'sidecell:new-task',
      leads: true
    },
    {
      name: 'undo',
      description: trans.__('Undo the last turn'),
      command: 'sidecell:undo'
    },
    {
      name: 'verify',
      description: trans.__('Check that the notebook runs in a fresh kernel'),
      command: 'sidecell:verify'
    }
  ];
  return slashesOf(
    projects.get(active.workspace.path),
    active.log.state.mode,
    actions.filter(({ command }) => app.commands.hasCommand(command)),
    trans
  );
}

export function useOptions(
  trigger: Trigger | undefined,
  slashes: Slash[]
): Options {
  const mentions = useMentions(
    trigger?.sign === '@' ? trigger.query : undefined
  );
  if (trigger?.sign !== '/') {
    return mentions;
  }
  const found = matching(slashes, trigger.query);
  const options = found.map(({ kind, label, detail }) => ({
    id: label,
    kind,
    label: `/${label}`,
    detail
  }));
  return { options, sure: isSure(found, trigger.query), searching: false };
}

function isSure([first]: readonly { label: string }[], query: string): boolean {
  return first !== undefined && startsName(first, query);
}

type Answers = Record<string, { query: string; options: Option[] }>;

/**
 * Each source's options appear as soon as it answers, so a slow source does not hold up
 * the rest.
 */
function useMentions(query: string | undefined): Options {
  const { drafts } = useServices();
  const { workspace } = useChat().conversation.root;
  const trans = useTrans();
  const [answers, setAnswers] = useState<Answers>({});
  const open = query !== undefined;
  const menu = useMemo(
    () => (open ? new AbortController() : undefined),
    [open]
  );
  useEffect(
    () => () => {
      menu?.abort();
      setAnswers({});
    },
    [menu]
  );
  useEffect(() => {
    if (!menu || query === undefined) {
      return;
    }
    let wanted = true;
    const context = { workspace, trans, signal: menu.signal };
    for (const source of drafts.sources) {
      void (async () => source.suggest(query, context))()
        .catch(() => [])
        .then(found => {
          const options = matching(found, query)
            .slice(0, query ? SHOWN.inAll : SHOWN.ofEachAtFirst)
            .map(({ key, kind, label, detail }) => ({
              id: `${source.id}\n${key}`,
              kind,
              label,
              detail,
              origin: { source: source.id, key }
            }));
          if (wanted) {
            setAnswers(others => ({
              ...others,
              [source.id]: { query, options }
            }));
          }
        });
    }
    return () => void (wanted = false);
  }, [drafts, menu, query, trans, workspace]);
  const own = open ? drafts.sources.map(({ id }) => answers[id]) : [];
  const all = own.flatMap(answer => answer?.options ?? []);
  const options = matching(all, query ?? '').slice(0, SHOWN.inAll);
  return {
    options,
    sure: isSure(options, query ?? ''),
    searching: own.some(answer => answer?.query !== query)
  };
}
