import { expect, Locator } from '@playwright/test';
import { Reply } from '../mock/reply';
import { Sidecell } from './sidecell';

/** A reply that makes one call. */
export function calling(name: string, args: Record<string, unknown>): Reply {
  return { calls: [{ name, args }] };
}

/** A `hold` for a reply, which the test opens. */
export function gate(): Promise<void> & { open(): void } {
  let open!: () => void;
  return Object.assign(new Promise<void>(done => (open = done)), { open });
}

/** The sidebar, as a user finds their way in it. */
export class Chat {
  readonly panel: Locator;
  readonly composer: Locator;
  readonly transcript: Locator;
  readonly mode: Locator;

  private constructor({ panel }: Sidecell) {
    this.panel = panel;
    this.composer = this.box('Message');
    this.transcript = panel.getByRole('region', { name: 'Conversation' });
    this.mode = panel.getByRole('combobox', { name: 'Mode', exact: true });
  }

  static async open(sidecell: Sidecell): Promise<Chat> {
    await sidecell.command('sidecell:open');
    return new Chat(sidecell);
  }

  button(name: string | RegExp, within = this.panel): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  box(name: string): Locator {
    return this.panel.getByRole('textbox', { name, exact: true });
  }

  /** The latest card that has this text. */
  card(hasText: string): Locator {
    return this.transcript.getByRole('group').filter({ hasText }).last();
  }

  /** Presses a button on the card that has a text. */
  decide(text: string, choice = 'Approve'): Promise<void> {
    return this.button(choice, this.card(text)).click();
  }

  async say(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.composer.press('Enter');
  }

  /** Waits until the chat has a text and the turn is over. */
  async endsWith(text: string): Promise<void> {
    await expect(this.transcript).toContainText(text);
    await expect(this.button('Stop')).toBeHidden();
  }
}
