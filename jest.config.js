module.exports = {
  cacheDirectory: '.cache/jest',
  roots: ['<rootDir>/src'],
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
  // tokenx comes only as an ES module.
  transformIgnorePatterns: ['node_modules/(?!tokenx)']
};
