import { Notification } from '@jupyterlab/apputils';
import { z } from 'zod';
import { MENTION_SOURCES } from '../../composer/mentions';
import { MentionContext, MentionSource } from '../../composer/mentions/mention';
import { builtInModes } from '../../modes/built-in';
import { Mode } from '../../modes/mode';
import { modeSchema } from '../../modes/mode-schema';
import { AddedSection } from '../../prompt/context';
import { IContext, IMentionSource, IMode, IPromptSection } from '../../tokens';
import { TOOLS } from '../../tools';
import { addedTool } from '../../tools/added';
import { Tool } from '../../tools/tool';
import { messageOf } from '../../base/errors';
import { Translation } from '../../base/translation';
import { Registry } from './registry';

const suggestions = z.array(
  z.object({
    key: z.string(),
    label: z.string(),
    detail: z.string().optional()
  })
);
const attached = z.object({ label: z.string(), text: z.string() });

/**
 * Merges what other extensions add with Sidecell's own parts. A faulty addition is
 * reported and left out.
 */
export class Additions {
  tools: Tool[] = [];
  /** Only the added modes, without the built-in ones. */
  modes: Mode[] = [];
  sections: AddedSection[] = [];
  mentionSources: MentionSource[] = [];
  private readonly reported = new Set<string>();

  constructor(
    private readonly registry: Registry,
    private readonly trans: Translation
  ) {
    registry.subscribe(() => this.update());
    this.update();
  }

  private update(): void {
    const { tools, modes, sections, mentionSources } = this.registry;
    const builtIn = builtInModes(this.trans);
    this.tools = this.extend(TOOLS, tools, addedTool, tool => tool.name);
    this.modes = this.extend(
      builtIn,
      modes,
      mode => this.mode(mode),
      mode => mode.slug
    ).slice(builtIn.length);
    this.sections = this.extend(
      [],
      sections,
      section => this.section(section),
      section => section.name
    );
    this.mentionSources = this.extend(
      MENTION_SOURCES,
      mentionSources,
      mentionSource,
      source => source.id
    );
  }

  private extend<Given, Own>(
    own: readonly Own[],
    added: Iterable<Given>,
    convert: (given: Given) => Own,
    nameOf: (item: Given | Own) => string
  ): Own[] {
    const all = [...own];
    for (const given of added) {
      this.attempt(nameOf(given), () => {
        if (all.some(item => nameOf(item) === nameOf(given))) {
          throw new Error(this.trans.__('The name is taken.'));
        }
        all.push(convert(given));
      });
    }
    return all;
  }

  private mode(given: IMode): Mode {
    return { ...modeSchema(this.trans).parse(given), source: 'built-in' };
  }

  private section(given: IPromptSection): AddedSection {
    return {
      name: given.name,
      text: ({ mode, system, tools }) =>
        this.attempt(given.name, () =>
          z
            .string()
            .parse(
              given.text({ mode: mode.slug, language: system.language, tools })
            )
        ) ?? ''
    };
  }

  private attempt<Result>(
    name: string,
    work: () => Result
  ): Result | undefined {
    try {
      return work();
    } catch (error) {
      const cause =
        error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      if (!this.reported.has(name + cause)) {
        this.reported.add(name + cause);
        Notification.error(
          this.trans.__(
            'Sidecell left out "%1" of another extension: %2',
            name,
            cause
          )
        );
      }
      return undefined;
    }
  }
}

function mentionSource(given: IMentionSource): MentionSource {
  const kind = given.id;
  const contextOf = ({ workspace, signal }: MentionContext): IContext => ({
    notebook: workspace.path,
    signal
  });
  return {
    id: given.id,
    async suggest(query, context) {
      const found = suggestions.parse(
        await given.suggest(query, contextOf(context))
      );
      return found.map(mention => ({ ...mention, kind }));
    },
    read: async (key, context) => [
      { kind, ...attached.parse(await given.read(key, contextOf(context))) }
    ]
  };
}
