/** The key in a Markdown cell's metadata. It is there only while a figure of the cell is stale. */
export const FIGURES_KEY = 'sidecell_stale';
