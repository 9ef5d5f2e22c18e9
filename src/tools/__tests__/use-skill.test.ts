import { projectWith } from '../../modes/__tests__/projects';
import { countTokens } from '../../base/budget';
import { useSkill } from '../always/use-skill';
import { callTool, contextWith } from './harness';

const body = Array.from({ length: 200 }, (_, n) => `Step ${n}.`).join('\n');
const skill = {
  name: 'report',
  description: 'd',
  body,
  folder: 'skills/report'
};
const project = projectWith({ skills: [skill] });

it('is offered only where the mode has a skill', () => {
  const forAsk = projectWith({ skills: [{ ...skill, mode: 'ask' }] });
  expect(useSkill.available(contextWith({ project }))).toBe(true);
  expect(useSkill.available(contextWith({ project: forAsk }))).toBe(false);
});

it('pages through a long skill in order, within the budget', async () => {
  const steps = [];
  for (let offset = 0; !Number.isNaN(offset);) {
    const { text } = await callTool(
      useSkill,
      { name: 'report', offset },
      { project, budget: 300 }
    );
    expect(countTokens(text)).toBeLessThanOrEqual(300);
    steps.push(...text.match(/^Step.*/gm));
    offset = Number(/offset (\d+)/.exec(text)?.[1]);
  }
  expect(steps.join('\n')).toBe(body);
});

it('lists the skills when the name is wrong', async () => {
  await expect(callTool(useSkill, { name: 'x' }, { project })).rejects.toThrow(
    'Use one of: report.'
  );
});
