/** Sidecell's tools and Roo Code's. A call to one that is not offered is refused, not shown as prose. */
const KNOWN = new Set(
  `read_notebook inspect_variables read_dataframe read_file list_files search_files
  insert_cell edit_cell move_cell delete_cell delete_cells create_notebook write_file edit_file
  execute_cell run_cell run_notebook execute_command create_visualization display_image
  transform_data export_data profile_data statistical_test fetch_url
  use_mcp_tool access_mcp_resource ask_followup_question attempt_completion
  switch_mode new_task update_todo_list use_skill
  write_to_file apply_diff apply_patch insert_content search_and_replace search_replace
  list_code_definition_names codebase_search browser_action fetch_instructions
  run_slash_command generate_image`.split(/\s+/)
);

export function isKnownTool(name: string): boolean {
  return KNOWN.has(name) || /^mcp_\w+_/.test(name);
}
