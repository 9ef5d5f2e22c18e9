import { inspectVariables } from '../read/inspect-variables';
import { Tool } from '../tool';

export const kernelTools: Tool[] = [inspectVariables];
