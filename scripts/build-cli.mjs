// Bundles the `sidecell` command into the Python package.
import { join } from 'node:path';
import { promisify } from 'node:util';
import { rspack } from '@rspack/core';
import { root } from './shell.mjs';

const typescript = {
  jsc: {
    parser: { syntax: 'typescript' },
    target: 'es2022',
    transform: { useDefineForClassFields: false }
  }
};

const stats = await promisify(rspack)({
  context: root,
  entry: { sidecell: './src/cli/main.ts' },
  mode: 'production',
  target: 'node20.19',
  devtool: false,
  output: {
    path: join(root, 'jupyterlab_sidecell/cli/bundle'),
    // A package.json above the installed wheel could make modules of `.js` files.
    filename: '[name].cjs',
    chunkFilename: '[id].cjs',
    clean: true
  },
  resolve: {
    extensions: ['.ts', '...'],
    // JupyterLab's packages point bundlers to stand-ins for a browser.
    mainFields: ['main', 'module'],
    // Optional native parts of `ws`.
    alias: { bufferutil: false, 'utf-8-validate': false }
  },
  optimization: {
    // The libraries' licences go into a file beside each chunk.
    minimizer: [
      new rspack.SwcJsMinimizerRspackPlugin({ extractComments: true })
    ]
  },
  plugins: [
    new rspack.DefinePlugin({
      'process.env.WS_NO_BUFFER_UTIL': true,
      'process.env.WS_NO_UTF_8_VALIDATE': true
    })
  ],
  module: {
    rules: [
      { test: /\.ts$/, loader: 'builtin:swc-loader', options: typescript },
      { test: /\.(md|py|R)$/, type: 'asset/source' }
    ]
  }
});
if (stats.hasErrors()) {
  console.error(stats.toString('errors-only'));
  process.exit(1);
}
