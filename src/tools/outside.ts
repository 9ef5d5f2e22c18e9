/** The tools that an outside agent gets through `sidecell mcp`. It brings its own for the rest. */
export const NOTEBOOK_TOOLS = [
  'read_notebook',
  'execute_cell',
  'edit_cell',
  'insert_cell',
  'move_cell',
  'delete_cells',
  'run_notebook',
  'create_notebook',
  'inspect_variables',
  'read_dataframe',
  'profile_data',
  'create_visualization',
  'transform_data',
  'export_data',
  'statistical_test'
];

/** An agent that is bound to one notebook, as in the sidebar, has no file or shell tools of its own. */
export const BOUND_TOOLS = [
  ...NOTEBOOK_TOOLS,
  'read_file',
  'list_files',
  'search_files',
  'write_file',
  'edit_file',
  'execute_command',
  'display_image'
];
