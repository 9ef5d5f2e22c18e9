import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ISidecellRegistry } from 'jupyterlab-sidecell';

const METRES = new Map([
  ['foot', 0.3048],
  ['mile', 1609.344]
]);

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'sidecell-example-units:plugin',
  autoStart: true,
  requires: [ISidecellRegistry],
  activate(_: JupyterFrontEnd, sidecell: ISidecellRegistry): void {
    sidecell.addTool({
      name: 'to_metres',
      label: 'Convert to metres',
      description: 'Convert a length to metres.',
      parameters: {
        type: 'object',
        properties: {
          value: { type: 'number' },
          unit: { type: 'string', enum: [...METRES.keys()] }
        },
        required: ['value', 'unit']
      },
      effect: 'read',
      run: async ({ value, unit }) =>
        `${Number(value) * (METRES.get(String(unit)) ?? NaN)} m`
    });

    sidecell.addMode({
      slug: 'units',
      name: 'Units',
      roleDefinition: 'You check the units in a notebook, and change nothing.',
      whenToUse: 'checking units',
      groups: ['read']
    });

    sidecell.addPromptSection({
      name: 'units',
      text: ({ tools }) =>
        tools.includes('to_metres') ? '# Units\nGive lengths in metres.' : ''
    });

    sidecell.addMentionSource({
      id: 'unit',
      suggest: async () =>
        [...METRES.keys()].map(unit => ({ key: unit, label: unit })),
      read: async unit => ({
        label: unit,
        text: `One ${unit} is ${METRES.get(unit)} m.`
      })
    });
  }
};

export default plugin;
