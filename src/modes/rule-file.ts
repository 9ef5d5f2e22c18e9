import ignore from 'ignore';
import { z } from 'zod';
import { Translation } from '../base/translation';
import { Found } from './found';
import { splitFrontMatter } from './front-matter';
import { NotebookFacts } from './notebook-facts';
import { Fault } from './source';

const list = z
  .union([z.string().transform(text => text.split(',')), z.array(z.string())])
  .nullish()
  .transform(items => (items ?? []).map(item => item.trim()).filter(Boolean));

export interface RuleFile {
  body: string;
  /** Gitignore patterns, relative to the folder that the rule applies to. */
  notebooks: string[];
  kernels: string[];
  fault?: Fault;
}

export function parseRule(text: string, trans: Translation): RuleFile {
  const { fields, body, fault } = splitFrontMatter(text);
  const notebooks = list.safeParse(fields.notebooks ?? fields.notebook).data;
  const kernels = list.safeParse(fields.kernels ?? fields.kernel).data;
  if (notebooks && kernels) {
    return { body, notebooks, kernels, fault };
  }
  const reason = trans.__('"notebooks" and "kernels" must be lists of text.');
  return { body, notebooks: [], kernels: [], fault: { line: 1, reason } };
}

/** Why a rule does not apply to a notebook, or undefined if it does. */
export function whyNotFor(
  notebook: NotebookFacts,
  { notebooks, kernels, body }: RuleFile,
  { folder }: Found,
  trans: Translation
): string | undefined {
  const path = notebook.path.slice(folder ? folder.length + 1 : 0);
  const patterns = ignore({ allowRelativePaths: true }).add(
    notebooks.map(pattern => pattern.replace(/\\/g, '/').replace(/^\.\//, '/'))
  );
  if (notebooks.length && !patterns.ignores(path)) {
    return trans.__('Only for the notebooks %1.', notebooks.join(', '));
  }
  const runsOne = kernels.some(kernel =>
    notebook.kernelNames.includes(kernel.toLowerCase())
  );
  if (kernels.length && !runsOne) {
    return trans.__('Only for the kernels %1.', kernels.join(', '));
  }
  return body ? undefined : trans.__('The file is empty.');
}
