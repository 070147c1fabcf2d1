import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request, RequestHandler } from 'express';
import { ProblemError } from '../http/problems';
import { type Caller, type Keyring, TOKEN_HELP } from './keyring';
import type { Rates } from './rates';

const callers = new WeakMap<Request, Caller>();

/** Lets through only a request with a good token, that is within its rate. */
export function authenticate(keyring: Keyring, rates: Rates): RequestHandler {
  return async (request, _response, next) => {
    const secret = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const caller = await keyring.identify(secret);
    if (!caller) throw unauthorised();
    rates.count(caller.name, isRead(request) ? 'reads' : 'writes');
    callers.set(request, caller);
    next();
  };
}

export function isRead({ method }: Request): boolean {
  return method === 'GET' || method === 'HEAD';
}

export function callerOf(context: ExecutionContext): Caller {
  const caller = callers.get(context.switchToHttp().getRequest<Request>());
  if (!caller) throw unauthorised();
  return caller;
}

/** Gives a route's parameter the Caller. */
export const Who = createParamDecorator((_, context) => callerOf(context));

/** Gives a route's parameter the name that the action is recorded under. */
export const Actor = createParamDecorator((_, context) => callerOf(context).name);

function unauthorised(): ProblemError {
  return new ProblemError(401, `${TOKEN_HELP} Send it as "Authorization: Bearer TOKEN".`);
}
