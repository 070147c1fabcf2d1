import { setTimeout as sleep } from 'node:timers/promises';
import { QueryFailedError, QueryRunnerAlreadyReleasedError } from 'typeorm';

const RETRY_MS = 250;
const DISK_FULL = '53100';

/**
 * PostgreSQL's codes for a lost connection, a lack of disk, memory or connections, a server that is
 * stopping or starting, one that has become a standby, and a transaction that it ended as idle.
 */
const PASSING_STATE = /^(08(?!P01)|53|57P0[123]|25006|25P03)/;
/** A wrong user, a wrong password, and a database that does not exist. */
const REFUSED_LOGIN = /^(28000|28P01|3D000)$/;
const LOST_SOCKET = /^(ECONNRESET|EPIPE|ETIMEDOUT)$/;
/** pg has no codes for these. */
const LOST_CLIENT =
  /^(Connection terminated|timeout exceeded when trying to connect)|is not queryable$/;

/** Whether a server could not be reached or could not serve, so the same request may work later. */
export function isOutage(error: unknown): boolean {
  if (error instanceof QueryRunnerAlreadyReleasedError) return true;
  if (error instanceof AggregateError) return error.errors.some(isOutage);
  if (typeof error !== 'object' || error === null) return false;
  const { code = '', syscall, message = '', cause } = error as NodeJS.ErrnoException;
  const isOnSocket = error instanceof QueryFailedError || code === 'ECONNRESET';
  return (
    syscall === 'connect' ||
    syscall === 'getaddrinfo' ||
    (isOnSocket && LOST_SOCKET.test(code)) ||
    PASSING_STATE.test(code) ||
    LOST_CLIENT.test(message) ||
    isOutage(cause)
  );
}

export function isRefusedLogin(error: unknown): boolean {
  return REFUSED_LOGIN.test((error as NodeJS.ErrnoException).code ?? '');
}

/** The cause and the fix of an outage. */
export function adviceOn(outage: unknown): string {
  return (outage as { code?: unknown }).code === DISK_FULL
    ? "The database's disk is full. Free some space there."
    : 'The database is unavailable. Check that it is running and that its disk has room.';
}

/** Tries until no outage is in the way. A try that failed may have committed, so it must be safe twice. */
export async function outlastOutage<Result>(
  work: () => Promise<Result>,
  onOutage?: (error: unknown) => void,
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error)) throw error;
      onOutage?.(error);
    }
    await sleep(RETRY_MS);
  }
}
