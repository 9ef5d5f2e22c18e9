import { z } from 'zod';
import { loadableSkills, Procedure } from '../../modes/project';
import { countTokens, fitting } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { defineTool } from '../tool';

/** Instructions are read in order, so a long skill is paged and never cut in the middle. */
function page(skill: Procedure, offset: number, budget: number): string {
  const files = skill.folder && ` Files that it names are in ${skill.folder}/`;
  const head = `Follow the skill "${skill.name}".${files ?? ''}\n\n`;
  const more = (next: number): string =>
    `\n[${skill.body.length - next} characters follow; call again with offset ${next}]`;
  const room = budget - countTokens(head + more(skill.body.length)) - 10;
  const part = fitting(skill.body.slice(offset), room);
  const next = offset + part.length;
  return head + part + (next < skill.body.length ? more(next) : '');
}

export const useSkill = defineTool({
  name: 'use_skill',
  description: "Load a skill's instructions.",
  schema: z.object({ name: z.string(), offset: z.int().min(0).optional() }),
  group: 'always',
  effect: 'read',
  available: ({ project, mode }) =>
    loadableSkills(project, mode.slug).length > 0,
  async prepare({ name, offset = 0 }, { project, mode, budget, trans }) {
    const skills = loadableSkills(project, mode.slug);
    const skill = skills.find(each => each.name === name);
    if (!skill) {
      const names = skills.map(each => each.name).join(', ');
      throw new Refusal(`There is no skill "${name}". Use one of: ${names}.`);
    }
    if (offset > skill.body.length) {
      throw new Refusal(`The skill ends at offset ${skill.body.length}.`);
    }
    return {
      title: trans.__('Use the skill %1', name),
      run: async () => ({ text: page(skill, offset, budget) })
    };
  }
});
