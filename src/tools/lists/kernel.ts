import { Tool } from '../tool';

export const kernelTools: Tool[] = [];
