import { Tool } from '../tool';

export const readerTools: Tool[] = [];
