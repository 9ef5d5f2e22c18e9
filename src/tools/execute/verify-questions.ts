import { Translation } from '../../base/translation';
import type { Ask, Effect } from '../../verify/guard';
import { questionOf } from '../../verify/wording';
import { Control, SlowChoice } from '../tool';

interface Question {
  effect: Effect;
  answer: (allowed: boolean) => void;
}

/** Puts a verification's questions in the chat, which shows only one question at a time. */
export class Questions {
  /** For the model, once the user has said no. */
  refusal: string | undefined;
  private onQuestion: ((question: Question) => void) | undefined;

  constructor(
    private readonly control: Control,
    private readonly trans: Translation
  ) {}

  /** Once the call has ended, nobody is there to agree. */
  readonly ask: Ask = effect =>
    new Promise(answer =>
      this.onQuestion ? this.onQuestion({ effect, answer }) : answer(false)
    );

  /** Resolves when the work ends, or with the user's choice not to wait for it. */
  async answerUntil(work: Promise<unknown>): Promise<SlowChoice | undefined> {
    const ended = work.then(
      () => undefined,
      () => undefined
    );
    try {
      for (;;) {
        const next = Promise.race([
          ended,
          new Promise<Question>(resolve => (this.onQuestion = resolve))
        ]);
        let choice;
        do {
          choice = await this.control.whenSlow(next);
        } while (choice === 'wait');
        const question = choice ? undefined : await next;
        if (!question) {
          return choice;
        }
        question.answer(await this.put(question.effect));
      }
    } finally {
      this.onQuestion = undefined;
    }
  }

  private async put(effect: Effect): Promise<boolean> {
    const { trans } = this;
    const { event, detail, consequence } = questionOf(effect, trans);
    const [yes, no] = [trans.__('Allow and verify'), trans.__('Do not allow')];
    const text = [event, detail, consequence].filter(Boolean).join('\n\n');
    const answer = await this.control.ask(text, [yes, no]);
    if (answer !== yes) {
      // The detail may come from a private cell.
      this.refusal = `${event} Asked whether to go on, the user answered: ${answer}`;
    }
    return answer === yes;
  }
}
