import { Tool } from '../tool';

export const analysisTools: Tool[] = [];
