import { cpus, totalmem } from 'node:os';
import type {
  FullResult,
  Reporter,
  TestCase,
  TestError,
  TestResult
} from '@playwright/test/reporter';
import { peerVersion } from './contenders';
import { Row } from './row';

/** Prints progress to stderr, and then all rows as one Markdown table. A miss fails the run. */
export default class Table implements Reporter {
  private readonly rows: Row[] = [];

  onStdErr(text: string | Buffer): void {
    process.stderr.write(text);
  }

  onError({ stack, message }: TestError): void {
    console.error(stack ?? message);
  }

  onTestEnd({ title }: TestCase, result: TestResult): void {
    console.error(`${title}: ${Math.round(result.duration / 1000)} s`);
    result.errors.forEach(error => this.onError(error));
    const rows = result.attachments.find(({ name }) => name === 'rows')?.body;
    const failed: Row = {
      measure: title,
      target: { text: '', met: false },
      sidecell: 'could not be measured'
    };
    this.rows.push(...(rows ? JSON.parse(String(rows)) : [failed]));
  }

  async onEnd({ status }: FullResult): Promise<Pick<FullResult, 'status'>> {
    if (this.rows.length > 0) {
      console.log(`\n${tableOf(this.rows)}\n\n${machine()}`);
    }
    const missed = this.rows.some(({ target }) => target?.met === false);
    return { status: missed ? 'failed' : status };
  }
}

function tableOf(rows: Row[]): string {
  const peer = `jupyterlite-ai ${peerVersion() ?? '(did not install)'}`;
  const lines = [
    ['Measure', 'Target', 'Sidecell', peer, 'Result'],
    ...rows.map(({ measure, target, sidecell, peer = '' }) => [
      measure,
      target?.text ?? '',
      sidecell,
      peer,
      target ? (target.met ? 'met' : 'MISSED') : ''
    ])
  ];
  const widths = lines[0].map((_, column) =>
    Math.max(...lines.map(line => line[column].length))
  );
  const rule = widths.map(width => '-'.repeat(width));
  return lines
    .toSpliced(1, 0, rule)
    .map(line => line.map((text, column) => text.padEnd(widths[column])))
    .map(line => `| ${line.join(' | ')} |`)
    .join('\n');
}

function machine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${cpus().length} cores of ${cpus()[0].model}, ${memory} GiB, ${process.platform}`;
}
