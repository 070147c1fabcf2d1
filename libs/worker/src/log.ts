import { pino } from 'pino';

/** JSON lines on standard error, which leaves standard output to the command line. */
export const log = pino(
  { base: undefined, timestamp: pino.stdTimeFunctions.isoTime },
  process.stderr,
);
