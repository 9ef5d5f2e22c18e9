/** The arguments of `jupyter` that open the examples, with the caller's own for JupyterLab. */
export function labArguments(given) {
  const names = pattern => given.some(arg => pattern.test(arg));
  // Jupyter refuses an option that it gets twice, so the caller's replace ours.
  const examples = names(/^--(notebook-dir|ServerApp\.root_dir)\b/)
    ? []
    : ['--ServerApp.root_dir=examples'];
  const firstPage =
    examples.length === 0 || names(/\.default_url\b/)
      ? []
      : ['--LabApp.default_url=/lab/tree/sales.ipynb'];
  const asRoot =
    process.getuid?.() === 0 && !names(/allow[-_]root/) ? ['--allow-root'] : [];
  return ['lab', ...examples, ...firstPage, ...asRoot, ...given];
}
