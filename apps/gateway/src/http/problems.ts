// Every error leaves the API as an RFC 9457 problem document.
import { STATUS_CODES } from 'node:http';
import { messageOf, type Problem, type Refusal } from '@echelon/domain';
import { adviceOn, isOutage } from '@echelon/store';
import { log } from '@echelon/worker';
import { HindranceError } from '@echelon/workspace';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Response } from 'express';

export const MAX_BODY_BYTES = 1024 * 1024;
const MAX_FIELD_ERRORS = 20;
const STATUS_OF = { invalid: 400, 'not-found': 404, 'wrong-state': 409 } as const;

export class ProblemError extends Error {
  readonly problem: Problem;
  readonly headers: Record<string, string> = {};

  constructor(status: number, detail: string, errors?: Problem['errors']) {
    super(detail);
    this.problem = {
      type: 'about:blank',
      title: STATUS_CODES[status] ?? '',
      status,
      detail,
      errors,
    };
  }
}

export function refusalError({ refused, field, message }: Refusal): ProblemError {
  return field
    ? new ProblemError(STATUS_OF[refused], `${field}: ${message}`, [{ field, message }])
    : new ProblemError(STATUS_OF[refused], message);
}

export function bodyTooLarge(): ProblemError {
  return new ProblemError(
    413,
    `The body is over the limit of ${MAX_BODY_BYTES} bytes. Commit long texts, and refer to them.`,
  );
}

export function noSuchRun(id: string): ProblemError {
  return new ProblemError(404, `There is no run "${id}". GET /v1/runs lists them.`);
}

export function noSuchNode(nodeId: string): ProblemError {
  return new ProblemError(404, `The run has no node "${nodeId}". Its \`nodes\` lists them.`);
}

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
  /** Of zod's issue for unknown fields. */
  keys?: string[];
}

export function validationError(issues: readonly Issue[]): ProblemError {
  const errors = issues
    .flatMap(({ path = [], message, keys }) => {
      const at = path.map((part) => String(typeof part === 'object' ? part.key : part));
      if (keys) {
        const unknown = 'There is no such field. Remove it, or check its spelling at /docs';
        return keys.map((key) => ({ field: [...at, key].join('.'), message: unknown }));
      }
      return [{ field: at.join('.') || 'body', message }];
    })
    .slice(0, MAX_FIELD_ERRORS);
  const detail = errors.map(({ field, message }) => `${field}: ${message}.`).join(' ');
  return new ProblemError(400, detail, errors);
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<Response>(), error);
  }
}

export function sendProblem(response: Response, error: unknown): void {
  const problem = problemFor(error);
  if (response.headersSent) return void response.destroy();
  if (error instanceof ProblemError) response.set(error.headers);
  if (problem.status === 401) response.set('WWW-Authenticate', 'Bearer');
  response.status(problem.status).type('application/problem+json').json(problem);
}

export function problemFor(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  // Express's body parser marks its errors with a status, as Nest does.
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { status?: unknown }).status;
  if (status === 413) return bodyTooLarge().problem;
  if (typeof status === 'number' && status < 500) {
    const fix = 'The API, which takes JSON, is described at /docs';
    // A parse error quotes the body, which may hold a password.
    const cause = messageOf(error).replace(/, (\.{3})?".*/s, ' in JSON');
    return new ProblemError(status, `${cause}. ${fix}.`).problem;
  }
  if (isOutage(error)) return new ProblemError(503, `${adviceOn(error)} Then try again.`).problem;
  if (error instanceof HindranceError || (error as { code?: unknown }).code === 'ENOSPC') {
    const detail = "The gateway's disk is full. Free some space there, and try again.";
    return new ProblemError(507, detail).problem;
  }
  log.error({ err: error }, 'A request failed.');
  return new ProblemError(
    500,
    "The gateway broke down. Try again; the gateway's log has the cause.",
  ).problem;
}
