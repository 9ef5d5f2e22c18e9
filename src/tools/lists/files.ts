import { fetchUrl } from '../browser/fetch-url';
import { editFile } from '../edit/edit-file';
import { writeFile } from '../edit/write-file';
import { executeCommand } from '../execute/execute-command';
import { listFiles } from '../read/list-files';
import { readFile } from '../read/read-file';
import { searchFiles } from '../read/search-files';
import { Tool } from '../tool';
import { displayImage } from '../visualization/display-image';

export const filesTools: Tool[] = [
  readFile,
  listFiles,
  searchFiles,
  writeFile,
  editFile,
  executeCommand,
  displayImage,
  fetchUrl
];
