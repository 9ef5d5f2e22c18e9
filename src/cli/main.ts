// Start-up loads only this and the private server's launcher. The agent loads while that server starts.
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import type { McpOptions } from './commands/mcp';
import type { RunOptions } from './commands/run';
import type { VerifyOptions } from './commands/verify';
import { EXIT } from './exit';
import { runToExit } from './process';
import { withServer } from './server/connect';

const APPROVALS = ['read', 'edit', 'execute', 'external', 'mcp', 'delegate'];

const serverOption = new Option(
  '--server <url>',
  'use this Jupyter server, with its token in the URL or in JUPYTER_TOKEN'
);

const program = new Command('sidecell')
  .description("Sidecell's agent, without a browser.")
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage));

program
  .command('run')
  .description('Take one turn in a notebook, which is made if need be.')
  .argument('<notebook>', 'an .ipynb file')
  .argument('[prompt]', 'what to do; optional with --continue')
  .option('--mode <slug>', 'the mode, such as code, ask or debug')
  .option('--profile <name>', 'the model profile, by its name or id')
  .option(
    '--approve <kinds>',
    `what needs no approval beside reading: ${APPROVALS.slice(1).join(',')}`,
    approvals
  )
  .option('--continue', "go on with the notebook's latest task")
  .option('--verify', 'verify the notebook afterwards')
  .option('--json', 'print {taskId, status, text}')
  .addOption(serverOption)
  .action((file: string, prompt: string | undefined, options: RunOptions) => {
    if (!(prompt?.trim() ?? options.continue)) {
      program.error('error: the prompt is missing or empty');
    }
    return runToExit(stop =>
      withServer(options, [file], async server =>
        (await import('./commands/run')).run(
          server,
          { ...options, file, prompt },
          stop
        )
      )
    );
  });

program
  .command('verify')
  .description('Run notebooks in clean kernels, and compare their outputs.')
  .argument('<notebooks...>', '.ipynb files')
  .option('--jobs <count>', 'how many to verify at a time', count, 1)
  .option('--yes', 'let cells have effects outside their kernel')
  .option('--json', 'print [{path, ok, cells}]')
  .addOption(serverOption)
  .action((files: string[], options: VerifyOptions) =>
    runToExit(stop =>
      withServer(options, files, async server =>
        (await import('./commands/verify')).verify(
          server,
          { ...options, files },
          stop
        )
      )
    )
  );

program
  .command('mcp')
  .description("Serve the notebook's tools to another agent, over stdio.")
  .option(
    '--approve <kinds>',
    'what needs no approval in a closed notebook, as in edit,execute',
    approvals
  )
  .option('--notebook <file>', "keep all calls in this notebook's task")
  .addOption(serverOption)
  .addOption(new Option('--session <id>').hideHelp())
  .action((options: McpOptions) =>
    runToExit(async stop => (await import('./commands/mcp')).mcp(options, stop))
  );

// The companion starts this one.
program
  .command('background', { hidden: true })
  .action(() =>
    runToExit(async stop =>
      (await import('./commands/background')).background(stop)
    )
  );

function approvals(value: string, earlier: string[] = []): string[] {
  const kinds = value.split(',').map(kind => kind.trim());
  if (!kinds.every(kind => APPROVALS.includes(kind))) {
    throw new InvalidArgumentError(`The kinds are ${APPROVALS.join(', ')}.`);
  }
  return [...earlier, ...kinds];
}

function count(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) {
    throw new InvalidArgumentError('It must be a whole number above 0.');
  }
  return Number(value);
}

// The first argument is the Python that has the companion.
void program.parseAsync(process.argv.slice(3), { from: 'user' });
