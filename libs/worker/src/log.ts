import { pino } from 'pino';

/** JSON lines on standard error, which leaves standard output to the command line. */
export const log = pino(
  {
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    // pg hangs its whole connection on an error.
    redact: { paths: ['err.client'], remove: true },
  },
  process.stderr,
);
