import { builtIn, projectWith } from '../../modes/__tests__/projects';
import { buildPrompt, PromptContext } from '../prompt';

const PYTHON = {
  kernel: 'Python 3 (ipykernel)',
  language: 'python',
  languageVersion: '3.12.4',
  os: 'Linux 6.8 x86_64',
  shell: '/bin/bash',
  workingFolder: '/home/user/sales',
  homeFolder: '/home/user',
  packages: {
    pandas: '2.2.3',
    numpy: '2.1.1',
    matplotlib: '3.9.2',
    seaborn: '0.13.2',
    scipy: '1.14.1',
    'scikit-learn': '1.5.2'
  }
};

export function sectionsWith(parts: Partial<PromptContext> = {}) {
  return buildPrompt({
    mode: builtIn('code'),
    project: projectWith(),
    tools: [],
    catalogue: '',
    system: PYTHON,
    compact: false,
    hideVendor: false,
    subtask: false,
    ...parts
  });
}

export function promptWith(parts: Partial<PromptContext> = {}): string {
  return sectionsWith(parts)
    .map(section => section.text)
    .join('\n\n');
}
