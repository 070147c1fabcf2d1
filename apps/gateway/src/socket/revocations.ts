import { isOutage, Notifications } from '@echelon/store';
import { log } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Keyring, TOKEN_HELP } from '../access/keyring';
import { ProblemError } from '../http/problems';
import type { RunSocket } from './feed';

const POLL_MS = 2000;

/** Ends the sockets whose token has been revoked, on whichever gateway, or whose session is over. */
@Injectable()
export class Revocations implements OnModuleInit, OnModuleDestroy {
  private readonly sockets = new Set<RunSocket>();
  private stops: (() => void)[] = [];

  constructor(
    private readonly keyring: Keyring,
    private readonly notifications: Notifications,
  ) {}

  onModuleInit(): void {
    const review = (): void =>
      void this.review().catch((err: unknown) => {
        if (!isOutage(err)) log.warn({ err }, "Could not check the sockets' tokens. Trying again.");
      });
    const poll = setInterval(review, POLL_MS);
    this.stops = [this.notifications.on('access', '', review), () => clearInterval(poll)];
  }

  onModuleDestroy(): void {
    for (const stop of this.stops) stop();
  }

  watch(socket: RunSocket): void {
    this.sockets.add(socket);
    socket.on('disconnect', () => this.sockets.delete(socket));
  }

  private async review(): Promise<void> {
    const secretOf = (socket: RunSocket): unknown => socket.handshake.auth.token;
    for (const secret of new Set([...this.sockets].map(secretOf))) {
      if (await this.keyring.identify(secret)) continue;
      for (const socket of [...this.sockets].filter((one) => secretOf(one) === secret)) {
        socket.emit('problem', new ProblemError(401, TOKEN_HELP).problem);
        socket.disconnect(true);
      }
    }
  }
}
