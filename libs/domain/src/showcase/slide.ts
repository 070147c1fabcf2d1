import * as z from 'zod';
import { text } from '../text-schemas';

/** Its parts are shown in this order. The descriptions are part of the prompt: models read them. */
export const slideSchema = z.object({
  title: text(200).describe('The point of the slide, as a short statement.'),
  text: text(2000).optional().describe('A sentence or two.'),
  warning: text(1000).optional().describe('A gap or a risk that must not be missed.'),
  bullets: z.array(text(500)).max(10).optional(),
  code: z.string().max(4000).optional().describe('Code or output, exactly as you saw it.'),
  table: z
    .object({
      columns: z.array(text(100)).min(1).max(6),
      rows: z.array(z.array(z.string().max(500)).max(6)).max(30),
    })
    .optional(),
});

/** `label` stands above the title, and says what sort of slide it is. */
export type Slide = z.infer<typeof slideSchema> & { label?: string };
