import type { RunUpdate } from '@echelon/client';
import type { Answer, RunView } from '@echelon/domain';
import type { Connection } from '../stack/connect';
import type { Page } from '../view/page';
import type { Choice, Prompts } from './prompts';

/** What a dialogue about one item has to hand. */
export interface Asking extends Pick<RunUpdate, 'view' | 'run'> {
  connection: Connection;
  /** Aborts when the command is ending. */
  signal: AbortSignal;
  prompts: Prompts;
  page: Page;
  send: (answer: Answer) => Promise<RunView>;
}

/** The run once the person has acted, or that they put the item off. */
export type Result = RunView | 'later';

export const LATER: Choice<'later'> = {
  value: 'later',
  name: 'Decide later',
  description: 'It stays open, and any other work goes on.',
};
