module.exports = {
  // Some libraries name sources that they do not ship. In `npm run watch` that would bury real errors.
  ignoreWarnings: [/while loading the source map/],
  module: {
    rules: [
      // Kernel helpers travel to the kernel as text. The builder already treats Markdown so.
      { test: /\.(py|R)$/, type: 'asset/source' },
      // Start-up uses zod/mini. With a copy of zod's core to itself, it loads only the parts that it uses.
      { test: /node_modules[\\/]zod[\\/]mini[\\/]/, layer: 'start-up' }
    ]
  }
};
