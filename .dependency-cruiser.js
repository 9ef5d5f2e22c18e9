// A folder imports only from those listed after it.
const LAYERS = [
  'plugins',
  'cli',
  'ui',
  'lab',
  'document',
  'kernel-client',
  'server',
  'composer',
  'acp',
  'mcp',
  'agent',
  'undo',
  'prompt',
  'protocol',
  'tools',
  'model',
  'modes',
  'task',
  'workspace',
  'verify',
  'figures',
  'describe',
  'privacy',
  'staleness',
  'notebook',
  'base'
];

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) => ({
      name: `${layer}-imports-upward`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${LAYERS.slice(0, index + 1).join('|')})/` }
    })),
    {
      name: 'core-imports-jupyterlab',
      severity: 'error',
      from: {
        pathNot:
          '^src/((plugins|cli|ui|lab|document|kernel-client|server)/|(index|tokens)\\.ts)'
      },
      to: { path: 'node_modules/@(jupyterlab|lumino)/' }
    },
    {
      name: 'widgets-under-node',
      severity: 'error',
      from: { path: '^src/(cli|document|kernel-client|server)/' },
      to: {
        path: '^src/(ui|lab)/|node_modules/@(jupyterlab/(?!(services|coreutils|nbformat)/)|lumino/(?!(coreutils|polling|signaling)/))'
      }
    },
    {
      name: 'react-outside-ui',
      severity: 'error',
      from: { pathNot: '^src/ui/' },
      to: { path: 'node_modules/(@types/)?react' }
    },
    {
      name: 'node-outside-cli',
      severity: 'error',
      from: { pathNot: '^src/cli/' },
      to: { dependencyTypes: ['core'] }
    },
    { name: 'cycle', severity: 'error', from: {}, to: { circular: true } }
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '__tests__' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'default']
    }
  }
};
