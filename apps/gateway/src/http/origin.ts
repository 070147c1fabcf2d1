import type { Request } from 'express';
import { ProblemError } from './problems';

/** What every link starts with: the public URL, or else the address that this caller used. */
export function originOf(request: Request, publicUrl: string | null): string {
  if (publicUrl !== null) return publicUrl;
  const { host = '' } = request.headers;
  // It goes into policies, where a space or a semicolon would add to the rules.
  if (/^[\w.:[\]-]+$/.test(host)) return `${request.protocol}://${host}`;
  throw new ProblemError(400, 'The Host header is not a host and port. Correct it.');
}
