import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '@echelon/domain';
import { ApiError, reject } from '../api/errors';
import type { Caller } from '../types';

const MAX_BODY_BYTES = 32_000_000;

export function checkHeaders({ headers }: IncomingMessage, rejectedKeys: string[] = []): void {
  const key =
    headers['x-api-key']?.toString() || /^Bearer (\S+)/i.exec(headers.authorization ?? '')?.[1];
  if (!key) {
    throw new ApiError(401, { message: 'An API key is required. The mock model accepts any.' });
  }
  if (rejectedKeys.includes(key)) throw new ApiError(401, { message: 'invalid API key' });
  if (!headers['anthropic-version']) reject('anthropic-version: header is required');
  if (headers['anthropic-beta']) reject('anthropic-beta: the mock model has no beta features');
}

export function checkModel(model: string, missingModels: string[] = []): void {
  if (missingModels.includes(model)) throw new ApiError(404, { message: `model: ${model}` });
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const bytes = await buffer(request);
  if (bytes.length > MAX_BODY_BYTES) {
    throw new ApiError(413, { message: 'Request exceeds the maximum size of 32 MB' });
  }

  const json = bytes.toString();
  try {
    // A reviver is slow, and half a pair can only arrive as an escape.
    return JSON.parse(json, /\\ud[89a-f]/i.test(json) ? refuseHalfPairs : undefined);
  } catch (error) {
    return reject(`The request body is not valid JSON: ${messageOf(error)}`);
  }
}

function refuseHalfPairs(key: string, value: unknown): unknown {
  if (!key.isWellFormed() || (typeof value === 'string' && !value.isWellFormed())) {
    throw new Error('half of a surrogate pair in a string');
  }
  return value;
}

export function callerOf({ headers }: IncomingMessage): Caller {
  const text = (name: keyof Caller): string | null =>
    headers[`x-echelon-${name}`]?.toString() ?? null;
  const number = (name: keyof Caller): number | null =>
    /^\d+$/.test(text(name) ?? '') ? Number(text(name)) : null;

  return {
    run: text('run'),
    node: text('node'),
    step: text('step'),
    role: text('role'),
    version: number('version'),
    attempt: number('attempt'),
    risk: number('risk'),
  };
}
