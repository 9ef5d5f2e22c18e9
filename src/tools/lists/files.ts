import { Tool } from '../tool';

export const filesTools: Tool[] = [];
