import { askFollowupQuestion } from './always/ask-followup-question';
import { attemptCompletion } from './always/attempt-completion';
import { newTask } from './always/new-task';
import { switchMode } from './always/switch-mode';
import { updateTodoList } from './always/update-todo-list';
import { useSkill } from './always/use-skill';
import { fetchUrl } from './browser/fetch-url';
import { exportData } from './data/export-data';
import { transformData } from './data/transform-data';
import { createNotebook } from './edit/create-notebook';
import { deleteCells } from './edit/delete-cells';
import { editCell } from './edit/edit-cell';
import { editFile } from './edit/edit-file';
import { insertCell } from './edit/insert-cell';
import { moveCell } from './edit/move-cell';
import { writeFile } from './edit/write-file';
import { executeCell } from './execute/execute-cell';
import { executeCommand } from './execute/execute-command';
import { runNotebook } from './execute/run-notebook';
import { inspectVariables } from './read/inspect-variables';
import { listFiles } from './read/list-files';
import { profileData } from './read/profile-data';
import { readDataframe } from './read/read-dataframe';
import { readFile } from './read/read-file';
import { readNotebook } from './read/read-notebook';
import { searchFiles } from './read/search-files';
import { statisticalTest } from './statistics/statistical-test';
import { Tool } from './tool';
import { createVisualization } from './visualization/create-visualization';
import { displayImage } from './visualization/display-image';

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
  inspectVariables,
  readDataframe,
  profileData,
  createVisualization,
  transformData,
  exportData,
  statisticalTest,
  readFile,
  listFiles,
  searchFiles,
  writeFile,
  editFile,
  executeCommand,
  displayImage,
  fetchUrl,
  askFollowupQuestion,
  updateTodoList,
  switchMode,
  newTask,
  useSkill,
  attemptCompletion
];
