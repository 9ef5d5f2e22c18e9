import { Translation } from '../base/translation';
import { splitFrontMatter } from './front-matter';
import { Skill } from './project';
import { Fault } from './source';

const MAX_DESCRIPTION = 1024;

/** Reads the `SKILL.md` at `path`. A skill goes by its folder's name, as the format demands. */
export function parseSkill(
  text: string,
  path: string,
  trans: Translation
): { skill?: Pick<Skill, 'name' | 'description' | 'body'>; fault?: Fault } {
  const { fields, body, fault } = splitFrontMatter(text);
  const name = path.split('/').at(-2) ?? '';
  const description =
    typeof fields.description === 'string' ? fields.description.trim() : '';
  if (fault) {
    return { fault };
  }
  if (!description) {
    const reason = trans.__('A skill needs front matter with a "description".');
    return { fault: { line: 1, reason } };
  }
  const skill = {
    name,
    description: [...description].slice(0, MAX_DESCRIPTION).join(''),
    body
  };
  if ((fields.name ?? name) !== name) {
    const reason = trans.__('"name" must be that of the folder, "%1".', name);
    return { skill, fault: { line: 1, reason } };
  }
  return { skill };
}
