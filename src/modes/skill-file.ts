import { Translation } from '../base/translation';
import { splitFrontMatter } from './front-matter';
import { Skill } from './project';
import { Fault } from './source';

const MAX_DESCRIPTION = 1024;

/** Parses the `SKILL.md` at `path`. The format requires a skill to be named after its folder. */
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
