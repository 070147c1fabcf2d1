// The prompts. They draw on stderr, make their text safe, and go away when their signal aborts.
import { createPrompt, ExitPromptError, useKeypress, usePrefix, useState } from '@inquirer/core';
import input from '@inquirer/input';
import password from '@inquirer/password';
import select from '@inquirer/select';
import { Interrupted } from '../signals';
import { block, pageFor } from '../view/page';
import { oneLine } from '../view/text';

const PAGE_ROWS = 12;

export interface Choice<Value> {
  value: Value;
  name: string;
  description?: string;
}

type Context = Parameters<typeof input>[1];

const keyPrompt = createPrompt<string, { message: string }>(({ message }, done) => {
  const [pressed, setPressed] = useState<string | null>(null);
  const prefix = usePrefix({ status: pressed === null ? 'idle' : 'done' });
  useKeypress((_key, { line }) => {
    setPressed(line);
    done(line);
  });
  return `${prefix} ${message} ${oneLine(pressed ?? '')}`;
});

export class Prompts {
  constructor(private readonly signal: AbortSignal) {}

  choose<const Value>(message: string, choices: Choice<Value>[], first?: Value): Promise<Value> {
    const page = pageFor(process.stderr);
    const safe = choices.map(({ value, name, description = '' }) => {
      return { value, name: oneLine(name), description: block(page, description, '') };
    });
    const config = { message: oneLine(message), choices: safe, pageSize: PAGE_ROWS, loop: false };
    return this.show((context) => select({ ...config, default: first }, context), true);
  }

  /** A line of text. Enter alone gives `preset`. */
  async write(
    message: string,
    options: {
      preset?: string;
      required?: boolean;
      validate?: (text: string) => true | string;
    } = {},
  ): Promise<string> {
    const {
      preset = '',
      required,
      validate = (text) => !required || /\S/.test(text) || 'Write something.',
    } = options;
    const config = { message: oneLine(message), default: oneLine(preset), validate };
    const text = await this.show((context) => input(config, context), false);
    return text === config.default ? preset : text;
  }

  /** Anything but a typed yes is a no. */
  async confirm(message: string): Promise<boolean> {
    return /^y(es)?$/i.test((await this.write(`${message} (y/N)`)).trim());
  }

  secret(message: string): Promise<string> {
    const config = { message: oneLine(message), mask: true };
    return this.show((context) => password(config, context), true);
  }

  /** One key, with no Enter. Empty for a key that types nothing. */
  press(message: string): Promise<string> {
    return this.show((context) => keyPrompt({ message: oneLine(message) }, context), true);
  }

  /** A prompt that holds typed text is not wiped, so that the text can still be copied. */
  private async show<T>(prompt: (context: Context) => Promise<T>, mayWipe: boolean): Promise<T> {
    const { signal } = this;
    signal.throwIfAborted();
    try {
      return await prompt({
        signal,
        output: process.stderr,
        get clearPromptOnDone() {
          return mayWipe && signal.aborted;
        },
      });
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof ExitPromptError ? new Interrupted() : error;
    }
  }
}
