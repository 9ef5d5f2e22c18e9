import { readFileSync } from 'node:fs';
import { EVERYTHING, expect, test } from './fixtures';
import { calling, Chat, gate } from './harness/chat';
import { notebookOf } from './harness/notebook';

const complete = result => calling('attempt_completion', { result });
const delegate = (mode, message) => calling('new_task', { mode, message });

test('code fixes an error in one step', async ({ model, sidecell }) => {
  await sidecell.openNotebook(['total = 3', 'print(totl)']);
  const chat = await Chat.open(sidecell);
  await expect(chat.button('Explain what this notebook does')).toBeVisible();
  await expect(chat.button('Fix the latest error')).toBeHidden();
  await sidecell.runAll();
  model.script(
    calling('edit_cell', { cell_id: 'c1', replace: 'print(total)', run: true }),
    complete('The name was **misspelt**.')
  );
  await chat.button('Fix the latest error').click();
  await expect(chat.transcript.getByRole('deletion')).toHaveText('print(totl)');
  await expect(chat.transcript.getByRole('insertion')).toHaveText(
    'print(total)'
  );
  expect(model.requests[0].text).toContain('NameError');
  await chat.decide('print(total)');
  await chat.decide('The name was misspelt.', 'Accept');
  await expect(chat.card('misspelt')).toContainText('Accepted');
  expect((await sidecell.cells())[1].outputs).toMatchObject([{ text: '3\n' }]);
  expect(model.requests).toHaveLength(2);
});

test('architect reads, asks, plans and hands over to code', async ({
  model,
  page,
  sidecell
}) => {
  await sidecell.openNotebook(['prices = [3, 1, 2]']);
  const chat = await Chat.open(sidecell);
  const todos = (status, ...contents) =>
    calling('update_todo_list', {
      todos: contents.map(content => ({ content, status }))
    });
  model.script(
    calling('read_notebook', {}),
    calling('ask_followup_question', {
      question: 'Which order?',
      suggestions: ['Rising', 'Falling']
    }),
    todos('pending', 'Sort the prices', 'Plot them', 'Export them'),
    calling('switch_mode', { mode: 'code' }),
    calling('insert_cell', { source: 'sorted(prices)' }),
    todos('completed', 'Sort the prices'),
    complete('Sorted.')
  );
  await chat.mode.selectOption('architect');
  await chat.say('Plan the sorting');
  await chat.decide('Which order?', 'Rising');

  await test.step('the user edits the plan before approving it', async () => {
    await chat.button(/^Todos 0\/3/).click();
    await chat.button('Remove "Export them"').click();
    await chat.button('Plot them').click();
    await chat.box('Todo').fill('Print them');
    await page.keyboard.press('Enter');
    await chat.button('Add a todo').click();
    await page.keyboard.type('Check the ends\n');
    await expect(chat.button('Add a todo')).toBeFocused();
    await chat.panel.getByRole('checkbox', { name: 'Print them' }).click();
    await expect(chat.button(/^Todos 1\/3/)).toBeVisible();
    await chat.decide('Switch to Code');
  });

  await chat.decide('sorted(prices)');
  await chat.endsWith('Sorted.');
  await expect(chat.mode).toHaveValue('code');
  await expect(chat.button(/^Todos 1\/1/)).toBeVisible();
  const [planning, , answered, , coding] = model.requests;
  expect(planning.tools).not.toContain('execute_cell');
  expect(answered.last).toContain('Rising');
  expect(coding.tools).toContain('execute_cell');
  expect(coding.text).toContain('[x] Print them\n- [ ] Check the ends');
});

test('orchestrator joins the results of three subtasks', async ({
  model,
  page,
  sidecell
}) => {
  await sidecell.openNotebook(['']);
  const chat = await Chat.open(sidecell);
  const path = chat.panel.getByRole('navigation', { name: 'Subtask path' });
  model.script(
    delegate('code', 'Load the ages'),
    calling('execute_cell', { code: 'ages = [20, 40]\nsum(ages) / 2' }),
    complete('Loaded.'),
    complete('Loaded 2 ages.'),
    delegate('analysis', 'Find the mean'),
    complete('The mean is 30.'),
    delegate('explain', 'Explain the mean'),
    complete('It is the middle.'),
    complete('Two people, aged 30 on average.')
  );
  await chat.mode.selectOption('orchestrator');
  await chat.say('Analyse the ages');
  await chat.decide('Load the ages');
  await expect(path.getByRole('listitem')).toHaveText(['Orchestrator', 'Code']);
  await chat.decide('ages = [20, 40]');
  await chat.decide('Loaded.', 'Reply…');
  await page.keyboard.type('Say how many\n');
  await chat.decide('Loaded 2 ages.', 'Accept');
  await chat.decide('Find the mean', 'Allow for this task');
  await chat.endsWith('Two people, aged 30 on average.');

  const joined = model.requests.at(-1)!.text;
  for (const result of ['Loaded 2 ages.', 'mean is 30.', 'is the middle.']) {
    expect(joined.split(result)).toHaveLength(2);
  }
  expect(model.requests[3].text).toContain('Say how many');
  expect(model.requests[5].text).not.toContain('Analyse the ages');

  await chat.button('Find the mean').click();
  await expect(path).toContainText('Analysis');
  await expect(chat.card('The mean is 30.')).toBeVisible();
  await chat.button('Orchestrator', path).click();
  await expect(chat.button('Accept')).toBeVisible();
});

test.describe('without approvals', () => {
  test.use({ settings: { autoApprove: EVERYTHING } });

  test('a subtask is stopped, reloaded and resumed, and another abandoned', async ({
    model,
    page,
    sidecell
  }) => {
    await sidecell.openNotebook([''], { kernel: false });
    const chat = await Chat.open(sidecell);
    model.script(delegate('analysis', 'Count the rows'), {
      text: 'Counting',
      hold: gate()
    });
    await chat.say('Report on the table');
    await expect(chat.transcript).toContainText('Counting');
    await chat.button('Stop').click();
    await chat.endsWith('Stopped.');

    await sidecell.reload();
    await Chat.open(sidecell);
    await expect(chat.mode).toHaveValue('analysis');
    model.script(complete('There are 7 rows.'), delegate('debug', 'Check it'), {
      text: 'Checking',
      hold: gate()
    });
    await chat.button('Continue').click();
    await expect(chat.transcript).toContainText('Checking');
    await chat.button('Abandon…').click();
    await chat.button('Abandon', page.getByRole('dialog')).click();
    await chat.endsWith('The subtask was abandoned.');

    model.script({ text: 'Seven rows, unchecked.' });
    await chat.button('Continue').click();
    await chat.endsWith('Seven rows, unchecked.');
    const { text } = model.requests.at(-1)!;
    expect(text.split('There are 7 rows.')).toHaveLength(2);
    expect(text).toContain('abandoned');
  });

  test('changes that the saved notebook lacks are offered again', async ({
    model,
    server,
    sidecell
  }) => {
    await sidecell.openNotebook(['a = 1']);
    model.script(calling('insert_cell', { source: 'b = 2' }), { text: 'Ok.' });
    await sidecell.ask('Add b');
    await expect.poll(() => server.read('notebook.ipynb')).toContain('b = 2');
    server.write('notebook.ipynb', notebookOf(['a = 1']));
    await sidecell.reload();
    const chat = await Chat.open(sidecell);
    await chat.button('Go to the cell').click();
    await expect(chat.transcript).toContainText('cannot be found');
    await chat.button('Show the changes').click();
    await expect(chat.panel.getByRole('figure')).toContainText('b = 2');
    await chat.button('Reapply').click();
    await expect(chat.button('Reapply')).toBeHidden();
    expect(await sidecell.sources()).toEqual(['a = 1', 'b = 2']);
  });
});

test('a conversation is retried, edited, condensed and kept in the history', async ({
  model,
  page,
  sidecell
}) => {
  await sidecell.openNotebook(['']);
  const chat = await Chat.open(sidecell);
  const long = `Second try.${' One more apple.'.repeat(300)}`;
  const replies = ['First try.', long, 'Of pears.', 'Of plums.'];
  model.script(...replies.map(text => ({ text })));
  await chat.say('Count apples');
  await chat.button('Retry this reply').click();
  await chat.endsWith('Second try.');
  await chat.say('Count pears');
  await chat.endsWith('Of pears.');
  await chat.button('Edit and resend').last().click();
  await chat.box('Your message').fill('Count plums');
  await page.keyboard.press('Enter');
  await chat.endsWith('Of plums.');
  await expect(chat.transcript).not.toContainText(/First try|pears/);
  expect(model.requests.at(-1)?.text).not.toMatch(/First try|pears/);

  await test.step('condensing shows its summary', async () => {
    model.script({ text: 'Apples were counted.' });
    await chat.panel.getByTitle('Context and usage').click();
    await chat.button('Condense now').click();
    await chat.button(/^Condensed: .+ → .+ tokens$/).click();
    await chat.endsWith('Apples were counted.');
  });

  await test.step('the history finds, renames, exports, resumes and deletes', async () => {
    model.script({ text: 'No kiwis.' });
    await chat.button('New task').click();
    await expect(chat.transcript).toBeHidden();
    await chat.say('Find kiwis');
    await chat.endsWith('No kiwis.');
    await chat.button('History').click();
    const tasks = chat.panel.getByRole('listitem');
    await expect(tasks).toHaveText([/kiwis.*Code · Answered/, /apples/]);
    await chat.panel.getByRole('searchbox').fill('APPLES');
    await chat.button('Rename').click();
    await chat.box('Title').fill('Apples / plums');
    await page.keyboard.press('Enter');
    await expect(tasks).toHaveText([/Apples \/ plums/]);
    const download = page.waitForEvent('download');
    await chat.button('Export as Markdown').click();
    const file = await download;
    expect(file.suggestedFilename()).toBe('Apples plums.md');
    expect(readFileSync(await file.path(), 'utf8')).toContain('Of plums.');
    await chat.button('Apples / plums').click();
    await chat.endsWith('Of plums.');
    await chat.button('History').click();
    await chat.button('Delete', tasks.filter({ hasText: 'kiwis' })).click();
    await chat.button('Delete', page.getByRole('dialog')).click();
    await expect(tasks).toHaveText([/Apples/]);
  });
});
