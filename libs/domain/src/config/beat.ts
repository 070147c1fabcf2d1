import * as z from 'zod';

const minutes = z.number().positive().max(10_080);

export const beatConfigSchema = z.strictObject({
  everyMinutes: minutes.default(15),
  stallMinutes: minutes.default(15),
});
