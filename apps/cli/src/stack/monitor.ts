import { createServer } from 'node:http';
import {
  authenticate,
  Keyring,
  ProblemError,
  Rates,
  sendMetrics,
  sendProblem,
} from '@echelon/gateway';
import { Settings } from '@echelon/settings';
import { Database, SignIns, Tokens } from '@echelon/store';
import { Fitness, QueueBackend, StepRunner } from '@echelon/worker';
import { within } from '@echelon/workspace/waiting';
import type { INestApplicationContext } from '@nestjs/common';
import express, {
  type NextFunction,
  type Request,
  type RequestHandler,
  type Response,
} from 'express';

const ANSWER_MS = 2000;

/** One process's port for probes and scrapes. It answers from before the start until after the drain. */
export class Monitor {
  readonly server = createServer(this.routes());
  private services?: { app: INestApplicationContext; guard: RequestHandler };

  watch(app: INestApplicationContext, token: string): void {
    const keyring = new Keyring(token, app.get(Tokens), app.get(SignIns));
    this.services = { app, guard: authenticate(keyring, new Rates(app.get(Settings))) };
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private routes(): express.Express {
    return express()
      .disable('x-powered-by')
      .get('/livez', (_request, response) => void response.json({ status: 'ok' }))
      .get('/readyz', async (_request, response) => {
        const failing = await this.failing();
        if (failing.length === 0) response.json({ status: 'ok' });
        else response.status(503).json({ status: 'unready', failing });
      })
      .use('/v1', (request, response, next) => {
        if (!this.services) throw new ProblemError(503, 'This process is starting. Try again.');
        return this.services.guard(request, response, next);
      })
      .get('/v1/metrics', (_request, response) => sendMetrics(response))
      .use(() => {
        throw new ProblemError(404, 'This port has only /livez, /readyz and /v1/metrics.');
      })
      .use(answerProblem);
  }

  /** Names alone, since no token is asked for. The log and `echelon workers` have the causes. */
  private async failing(): Promise<string[]> {
    const app = this.services?.app;
    if (!app) return ['starting'];
    if (app.get(StepRunner).isDraining) return ['draining'];
    const unless = (answer: Promise<unknown>, name: string): Promise<string[]> =>
      within(ANSWER_MS, answer).then(
        () => [],
        () => [name],
      );
    const servers = await Promise.all([
      unless(app.get(Database).sql('SELECT 1'), 'database'),
      unless(app.get(QueueBackend).ping(), 'queues'),
    ]);
    return [...servers.flat(), ...app.get(Fitness).failing()];
  }
}

function answerProblem(error: unknown, _: Request, response: Response, next: NextFunction): void {
  if (response.headersSent) return next(error);
  sendProblem(response, error);
}
