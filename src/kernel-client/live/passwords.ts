import { standInFor } from '../../privacy/stand-ins';

/** Masking anything shorter would garble ordinary text. */
const SHORTEST = 4;

/** What the user has typed at password prompts, so that code which prints it does not pass it on. */
export class Passwords {
  private readonly typed = new Set<string>();

  get all(): string[] {
    return [...this.typed];
  }

  add(password: string): void {
    if (password.length >= SHORTEST) {
      this.typed.add(password);
    }
  }

  /** A JSON value with every password masked in its strings. */
  mask<T>(value: T): T {
    if (this.typed.size === 0 || value === undefined) {
      return value;
    }
    return JSON.parse(JSON.stringify(value), (key, item: unknown) =>
      typeof item === 'string' && !/^(image\/(?!svg)|output_type$)/.test(key)
        ? [...this.typed].reduce(
            (text, password) =>
              text.replaceAll(password, standInFor('secret', password)),
            item
          )
        : item
    ) as T;
  }
}
