// A person's text lives in a file until the gateway has taken it, so that no failure loses it.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SetupError } from '@echelon/settings';
import { execa } from 'execa';
import { cleanText } from './given-text';
import { tell } from './view/output';

export class Draft {
  readonly path: string;

  constructor(
    dataDir: string,
    private readonly original: string,
  ) {
    this.path = join(dataDir, 'drafts', `${randomUUID().slice(0, 8)}.md`);
  }

  async save(text: string): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await writeFile(this.path, text);
  }

  /** Opens it in the person's editor. Null if they leave it empty, or as the original was. */
  async edit(): Promise<string | null> {
    await this.save((await this.changed()) ?? this.original);
    const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
    // As for git, the variable is a shell command, such as `code --wait`.
    const { failed } = await execa('sh', ['-c', `${editor} "$1"`, 'sh', this.path], {
      stdio: 'inherit',
      reject: false,
    });
    if (!failed) return this.changed();
    throw new SetupError(
      `The editor (${editor}) failed. Nothing was sent. Set EDITOR to choose one.`,
    );
  }

  /** Removes the file once `work` is done. If that fails, says where the text is and how to send it. */
  async keptThrough<T>(work: () => Promise<T>, resend: (path: string) => string): Promise<T> {
    let isKept = false;
    try {
      return await work();
    } catch (error) {
      isKept = (await this.changed()) !== null;
      if (isKept) tell(`\nYour text is kept in a file. To send it:\n  ${resend(this.path)}`);
      throw error;
    } finally {
      if (!isKept) await rm(this.path, { force: true });
    }
  }

  private async changed(): Promise<string | null> {
    const text = await readFile(this.path).then(cleanText, () => '');
    return ['', this.original.trim()].includes(text.trim()) ? null : text;
  }
}
