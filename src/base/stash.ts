import { z } from 'zod';
import { parseJson } from './json';

const VERSION = 1;

/**
 * Values that survive a reload. If the browser's storage is full or blocked, they are
 * just not kept.
 */
export class Stash {
  constructor(
    private readonly storage: () => Pick<
      Storage,
      'getItem' | 'setItem' | 'removeItem'
    >,
    private readonly prefix: string
  ) {}

  below(name: string): Stash {
    return new Stash(this.storage, `${this.prefix}:${name}`);
  }

  read<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
    try {
      const json = this.storage().getItem(this.keyOf(key));
      return schema.safeParse(parseJson(json ?? '')).data;
    } catch {
      return undefined;
    }
  }

  /** Returns whether the value was stored. The previous value is removed in either case. */
  write(key: string, value: string | readonly unknown[]): boolean {
    try {
      this.storage().removeItem(this.keyOf(key));
      if (value.length > 0) {
        this.storage().setItem(this.keyOf(key), JSON.stringify(value));
      }
      return true;
    } catch {
      return false;
    }
  }

  private keyOf(key: string): string {
    return `sidecell:v${VERSION}:${this.prefix}:${key}`;
  }
}
