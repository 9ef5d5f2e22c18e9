"""The names that a policy may use. The page's tests check them against its own."""

GROUPS = {
    "read": (
        "inspect_variables",
        "list_files",
        "read_dataframe",
        "read_file",
        "read_notebook",
        "search_files",
    ),
    "edit": (
        "create_notebook",
        "delete_cells",
        "edit_cell",
        "edit_file",
        "insert_cell",
        "move_cell",
        "write_file",
    ),
    "execute": ("execute_cell", "execute_command", "run_notebook"),
    "visualization": ("create_visualization", "display_image"),
    "data": ("export_data", "transform_data"),
    "statistics": ("profile_data", "statistical_test"),
    "browser": ("fetch_url",),
    "mcp": (),
}

# `attempt_completion` is not among them, since it is how a subtask ends.
UNGROUPED = ("ask_followup_question", "new_task", "switch_mode", "update_todo_list", "use_skill")

TOOLS = (*(tool for tools in GROUPS.values() for tool in tools), *UNGROUPED)

EFFECTS = ("read", "edit", "execute", "external", "delegate")
