import { pino } from 'pino';

/** JSON lines on standard error, which leaves standard output to the command line. */
export const log = pino(
  {
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // pg hangs its whole connection on an error, and TypeORM the values, which may be a run's code.
    redact: { paths: ['err.client', 'err.parameters'], remove: true },
  },
  process.stderr,
);

/** The level of what goes as it should. At a terminal it would only bury the warnings. */
export const PROGRESS = process.stderr.isTTY ? 'debug' : 'info';
