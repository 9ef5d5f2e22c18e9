import type {
  Reporter,
  TestCase,
  TestError,
  TestResult
} from '@playwright/test/reporter';
import { givenOptions } from './options';
import { readQuestions, sampleOf } from './questions';
import { report } from './report';
import { Results } from './results';

/** Prints progress, causes and the table, also after Ctrl+C, and nothing of Playwright's own. */
export default class TableReporter implements Reporter {
  private begun = false;

  onTestBegin(): void {
    this.begun = true;
  }

  onStdOut(chunk: string | Buffer): void {
    process.stdout.write(chunk);
  }

  onError({ message }: TestError): void {
    console.error(message);
  }

  onTestEnd(_: TestCase, { errors, status }: TestResult): void {
    if (status !== 'interrupted') {
      errors.forEach(error => this.onError(error));
    }
  }

  onEnd(): void {
    if (this.begun) {
      const options = givenOptions();
      const questions = sampleOf(readQuestions(options.folder), options);
      console.log(`\n${report(questions, new Results(options.out))}`);
    }
  }
}
