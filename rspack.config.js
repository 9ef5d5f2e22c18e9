// Kernel helpers travel to the kernel as text. The builder already treats Markdown so.
module.exports = {
  module: { rules: [{ test: /\.(py|R)$/, type: 'asset/source' }] }
};
