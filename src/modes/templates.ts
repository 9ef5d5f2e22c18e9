import { Document, isSeq, parseDocument, Scalar, YAMLMap } from 'yaml';
import { isObject } from '../base/json';
import { Translation } from '../base/translation';
import { ModeFields } from './mode-schema';
import { readYaml } from './yaml-text';

const STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** JSON has no comments, so the examples are switched off. */
export const SERVERS_TEMPLATE = `{
  "mcpServers": {
    "example-program": {
      "disabled": true,
      "command": "python",
      "args": ["\${workspaceFolder}/my_server.py"]
    },
    "example-url": {
      "disabled": true,
      "url": "https://example.org/mcp",
      "headers": { "Authorization": "Bearer \${env:MY_TOKEN}" }
    }
  }
}
`;

export function ruleTemplate(trans: Translation): string {
  return `---
# ${trans.__('Optional limits, such as ["reports/*.ipynb"] and [python]. Write the rule below the dashes.')}
notebooks: []
kernels: []
---

`;
}

export function skillTemplate(name: string, trans: Translation): string {
  return `---
name: ${JSON.stringify(name)}
# ${trans.__('What it does and when to use it. The model reads the rest only when this fits.')}
description:
---

`;
}

export function commandTemplate(trans: Translation): string {
  return `---
# ${trans.__('All optional. Write the prompt below the dashes; $ARGUMENTS stands for what is typed after its name.')}
description:
# ${trans.__('The mode that it runs in, such as explain.')}
mode:
# ${trans.__('code, markdown or any: also offers it in the menu of such cells.')}
cells:
---

`;
}

export function newMode(slug: string, name: string): ModeFields {
  return {
    slug,
    name,
    description: '',
    roleDefinition: `You are Sidecell, working in the user's open Jupyter notebook.`,
    whenToUse: '',
    instructions: '',
    groups: [{ name: 'read' }]
  };
}

/** Uses a YAML block, so that whatever the user types there needs no quoting. */
function block(text: string): Scalar {
  return Object.assign(
    new Scalar(text),
    text && { type: Scalar.BLOCK_LITERAL }
  );
}

/** A mode as an item of `customModes`, with a comment on each field. */
function nodeOf(mode: ModeFields, trans: Translation): YAMLMap {
  const document = new Document();
  const groups = document.createNode(
    mode.groups.map(({ name, ...limit }) =>
      limit.fileRegex
        ? document.createNode([name, limit], { flow: true })
        : name
    )
  );
  const fields: [string, unknown, string][] = [
    [
      'slug',
      mode.slug,
      trans.__(
        "Letters, digits and hyphens. A built-in mode's slug replaces that mode."
      )
    ],
    [
      'name',
      mode.name,
      trans.__('Shown in the mode picker, with the description.')
    ],
    ['description', mode.description, ''],
    [
      'roleDefinition',
      block(mode.roleDefinition),
      trans.__('The first words of the prompt.')
    ],
    [
      'whenToUse',
      mode.whenToUse,
      trans.__('Tells other modes when to switch or delegate to this one.')
    ],
    [
      'customInstructions',
      block(mode.instructions),
      trans.__('How to work in this mode.')
    ],
    [
      'groups',
      groups,
      trans.__(
        'Any of: %1.',
        'read, edit, execute, visualization, data, statistics, browser, mcp'
      ) +
        '\n ' +
        trans.__('To limit edits: %1', "- [edit, {fileRegex: '\\.md$'}]")
    ]
  ];
  const node = new YAMLMap();
  for (const [name, value, comment] of fields) {
    const key = document.createNode(name);
    // The first comment goes above the item's dash.
    (node.items.length ? key : node).commentBefore = comment && ` ${comment}`;
    node.add(document.createPair(key, value));
  }
  return node;
}

/**
 * Appends a mode to the text of a modes file, unless the file is broken or already has
 * its slug.
 */
export function withMode(
  text: string,
  mode: ModeFields,
  trans: Translation
): string {
  const { document, value } = readYaml(text);
  const modes = isObject(value) ? value.customModes : value;
  const list: unknown[] = Array.isArray(modes) ? modes : [];
  const taken = list.some(item => isObject(item) && item.slug === mode.slug);
  const sound = isObject(value) ? Array.isArray(modes ?? []) : value === null;
  if (taken || !sound) {
    return text;
  }
  const node = nodeOf(mode, trans);
  const written = document.get('customModes', true);
  if (isSeq(written) && !written.flow && written.range) {
    // Spliced in as text, so that the rest of the file keeps its layout.
    const [start, end] = written.range;
    const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
    const item = new Document([node])
      .toString(STYLE)
      .replace(/^(?=.)/gm, indent);
    return `${text.slice(0, end).trimEnd()}\n\n${item}${text.slice(end)}`;
  }
  const rewritten: Document = parseDocument(text);
  rewritten.set('customModes', rewritten.createNode([...list, node]));
  return rewritten.toString(STYLE);
}
