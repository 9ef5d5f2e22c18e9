/** Tools that models know from Roo Code and elsewhere, each with its counterpart here, if it has one. */
export const OTHER_NAMES = new Map([
  ['apply_diff', 'edit_file'],
  ['apply_patch', 'edit_file'],
  ['browser_action', 'fetch_url'],
  ['codebase_search', 'search_files'],
  ['delete_cell', 'delete_cells'],
  ['fetch_instructions', undefined],
  ['generate_image', undefined],
  ['insert_content', 'edit_file'],
  ['list_code_definition_names', 'read_file'],
  ['run_cell', 'execute_cell'],
  ['run_slash_command', undefined],
  ['search_and_replace', 'edit_file'],
  ['search_replace', 'edit_file'],
  ['write_to_file', 'write_file']
]);
