module.exports = {
  cacheDirectory: '.cache/jest',
  roots: ['<rootDir>/src', '<rootDir>/bench'],
  testMatch: ['**/__tests__/*.test.ts'],
  transform: {
    '\\.(ts|m?js)$': [
      '@swc/jest',
      {
        jsc: {
          parser: { syntax: 'typescript' },
          target: 'es2022',
          transform: { useDefineForClassFields: false }
        }
      }
    ],
    '\\.(md|py|R)$': '<rootDir>/scripts/jest-text.js'
  },
  // These come only as ES modules.
  transformIgnorePatterns: [
    'node_modules/(?!@agentclientprotocol|@jupyter/ydoc|marked|tokenx)'
  ]
};
