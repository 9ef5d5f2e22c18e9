import { readDataframe } from '../read/read-dataframe';
import { Tool } from '../tool';

export const readerTools: Tool[] = [readDataframe];
