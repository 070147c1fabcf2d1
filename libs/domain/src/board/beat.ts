import * as z from 'zod';
import { actSchema, boardFindingSchema } from './acts';
import { assess } from './assess';
import type { Board } from './board';
import { lineOf } from './line';
import { prioritySchema } from './priorities';
import { type Stall, stallSchema } from './stalls';
import { type SlotUsage, usageSchema } from './usage';

export const beatSchema = z.object({
  number: z.int(),
  at: z.string(),
  stateHash: z.string(),
  changed: z.boolean().describe('If not, the findings are those of the beat before.'),
  line: z.string(),
  findings: z.array(boardFindingSchema),
  acts: z.array(actSchema),
  stalled: z.array(stallSchema),
});
export type Beat = z.infer<typeof beatSchema>;
export type BeatReport = Omit<Beat, 'number' | 'at'>;

export const beatListSchema = z.object({ beats: z.array(beatSchema).describe('Newest first.') });

export const boardViewSchema = usageSchema.extend({
  stateHash: z.string(),
  line: z.string(),
  priorities: z.array(prioritySchema),
  stalled: z.array(stallSchema),
  beat: beatSchema.nullable().describe('The latest. All else is as of now.'),
});
export type BoardView = z.infer<typeof boardViewSchema>;

/** The board at one moment. */
export interface Survey {
  board: Board;
  stateHash: string;
  usage: SlotUsage;
  stalled: Stall[];
}

export function beatOn(survey: Survey, last: BeatReport | null): BeatReport {
  const { board, stateHash, usage, stalled } = survey;
  // A beat that acted left another board than it saw, so the same hash again is a change.
  const isSame = last?.stateHash === stateHash && last.acts.length === 0;
  const { findings, acts } = isSame ? last : assess(board);
  const line = lineOf(usage, acts, stalled.length);
  return { stateHash, changed: !isSame, line, findings, acts, stalled };
}
