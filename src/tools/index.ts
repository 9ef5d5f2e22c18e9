import { askFollowupQuestion } from './always/ask-followup-question';
import { attemptCompletion } from './always/attempt-completion';
import { newTask } from './always/new-task';
import { switchMode } from './always/switch-mode';
import { updateTodoList } from './always/update-todo-list';
import { useSkill } from './always/use-skill';
import { createNotebook } from './edit/create-notebook';
import { deleteCells } from './edit/delete-cells';
import { editCell } from './edit/edit-cell';
import { insertCell } from './edit/insert-cell';
import { moveCell } from './edit/move-cell';
import { executeCell } from './execute/execute-cell';
import { runNotebook } from './execute/run-notebook';
import { analysisTools } from './lists/analysis';
import { filesTools } from './lists/files';
import { kernelTools } from './lists/kernel';
import { readerTools } from './lists/reader';
import { readNotebook } from './read/read-notebook';
import { Tool } from './tool';

/** Every built-in tool, in the order in which the model is offered them. */
export const TOOLS: readonly Tool[] = [
  executeCell,
  editCell,
  insertCell,
  moveCell,
  deleteCells,
  runNotebook,
  createNotebook,
  readNotebook,
  ...kernelTools,
  ...readerTools,
  ...analysisTools,
  ...filesTools,
  askFollowupQuestion,
  updateTodoList,
  switchMode,
  newTask,
  useSkill,
  attemptCompletion
];
