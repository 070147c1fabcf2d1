import { type Scope, whyNot } from '@echelon/domain';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { ProblemError } from '../http/problems';
import { callerOf, isRead } from './caller';

/** The scope that a route needs, where that is not the default. */
export const Needs = Reflector.createDecorator<Scope | 'no-token'>();

/** For a route that hands out access, by which a session could outlive its expiry. */
export const NotBySession = Reflector.createDecorator<void, true>({ transform: () => true });

/** Guards every route: anything but a read needs a full token, unless the route says otherwise. */
@Injectable()
export class ScopeGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): true {
    const route = [context.getHandler(), context.getClass()];
    const request = context.switchToHttp().getRequest<Request>();
    const said = this.reflector.getAllAndOverride<Scope | 'no-token' | undefined>(Needs, route);
    // Under /v1 a read has shown its token already, and any scope may read.
    const isPlainRead = said === undefined && isRead(request);
    if (isPlainRead || said === 'no-token') return true;

    const caller = callerOf(context);
    const reason = whyNot(caller, said ?? 'full');
    if (reason) throw new ProblemError(403, reason);
    if (caller.sessionHash && this.reflector.getAllAndOverride(NotBySession, route)) {
      throw new ProblemError(403, "A browser's session cannot do this. Use the token itself.");
    }
    return true;
  }
}
