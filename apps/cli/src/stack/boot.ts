import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { messageOf } from '@echelon/domain';
import { Audience, configureHttp } from '@echelon/gateway';
import { startLocalPostgres } from '@echelon/local-postgres';
import { localUrl, postgresDirIn, type Settings, SetupError } from '@echelon/settings';
import { Database, NewerSchemaError } from '@echelon/store';
import { Fitness, log, QueueBackend, queuesOf, StepRunner } from '@echelon/worker';
import { useLauncher } from '@echelon/workspace';
import { within } from '@echelon/workspace/waiting';
import type {
  DynamicModule,
  INestApplicationContext,
  NestApplicationOptions,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { DASHBOARD, LAUNCHER } from '../installation';
import { Monitor } from './monitor';
import { onceReachable } from './patience';
import { StackModule } from './stack.module';
import { unusableDatabase } from './unusable-database';

export interface Stack {
  /** Null without the gateway. */
  url: string | null;
  warnings: string[];
  /** Whether a dashboard is open on its gateway. */
  isWatched: () => boolean;
  close(): Promise<void>;
}

type Closer = () => Promise<void>;

/** Beyond the time that steps are given to drain. */
const STOP_SERVICES_MS = 10_000;
const CLOSE_MS = 5000;
const NEST: NestApplicationOptions = { logger: ['error', 'fatal'], abortOnError: false };

/** Starts this process's services. If one part fails, those before it are stopped again. */
export async function boot(settings: Settings, token: string, signal: AbortSignal): Promise<Stack> {
  const closers: Closer[] = [useLauncher(LAUNCHER)];
  const close = async (): Promise<void> => {
    const last = closers.pop();
    if (last) await last().finally(close);
  };

  try {
    const monitor = await openMonitor(settings, closers);
    // Tried first, so that a process that cannot serve starts no database and claims no step.
    if (settings.services.includes('gateway')) (await listen(createServer(), settings)).close();
    await mkdir(settings.dataDir, { recursive: true, mode: 0o700 });
    const database = await onceReachable(settings, signal, () => openDatabase(settings, closers));
    // The outcomes queue is the one more.
    const consumers =
      settings.services.flatMap((service) => queuesOf(service, settings)).length + 1;
    const backend = await onceReachable(settings, signal, () =>
      QueueBackend.open(settings.redisUrl, database.url, consumers + settings.webhooks.length),
    );
    closers.push(bounded('the queues', CLOSE_MS, backend.close));

    const module = StackModule.on(settings, token, database, backend);
    const { app, url } = await startApp(settings, module, closers);
    monitor?.watch(app, token);
    // On a large machine V8 would let the heap grow to four times what is in use. This comes last,
    // since code that was cached under other flags is compiled again.
    setFlagsFromString('--heap-growing-percent=50');
    const isWatched = (): boolean => url !== null && app.get(Audience).isPresent(Date.now());
    return { url, warnings: app.get(Fitness).problems(), isWatched, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A server that does not answer must not keep this process alive. Leases cover what is left. */
function bounded(what: string, limitMs: number, close: Closer): Closer {
  return () =>
    within(limitMs, close()).catch((err: unknown) => log.warn({ err }, `Could not close ${what}.`));
}

async function openMonitor(
  { host, monitorPort }: Settings,
  closers: Closer[],
): Promise<Monitor | null> {
  if (monitorPort === null) return null;
  const monitor = new Monitor();
  await listen(monitor.server, { host, port: monitorPort }, '--monitor-port');
  closers.push(() => Promise.resolve(monitor.close()));
  return monitor;
}

async function openDatabase(settings: Settings, closers: Closer[]): Promise<Database> {
  let url = settings.databaseUrl;
  if (url === null) {
    const postgres = await startLocalPostgres(postgresDirIn(settings.dataDir));
    closers.push(() => postgres.stop());
    url = postgres.url;
  }
  const database = await Database.open(url).catch((error: unknown) => {
    if (error instanceof NewerSchemaError) throw new SetupError(error.message);
    throw unusableDatabase(settings, error);
  });
  closers.push(bounded('the database', CLOSE_MS, () => database.close()));
  return database;
}

async function startApp(
  settings: Settings,
  module: DynamicModule,
  closers: Closer[],
): Promise<{ app: INestApplicationContext; url: string | null }> {
  const drainMs = settings.config.workers.drainSeconds * 1000;
  const closerOf = (app: INestApplicationContext): Closer =>
    bounded('the services', drainMs + STOP_SERVICES_MS, () => {
      app.get(StepRunner).drain(drainMs);
      return app.close();
    });
  if (!settings.services.includes('gateway')) {
    const app = await NestFactory.createApplicationContext(module, NEST);
    closers.push(closerOf(app));
    return { app, url: null };
  }

  const options = { ...NEST, bodyParser: false, forceCloseConnections: true };
  const app = await NestFactory.create<NestExpressApplication>(module, options);
  closers.push(closerOf(app));
  configureHttp(app, DASHBOARD);
  await app.init();
  // Nest's own `listen` would also log the failure, with a stack.
  const server = await listen(app.getHttpServer(), settings);
  return { app, url: localUrl(settings.host, (server.address() as AddressInfo).port) };
}

async function listen(
  server: Server,
  { host, port }: Pick<Settings, 'host' | 'port'>,
  flag = '--port',
): Promise<Server> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new SetupError(
      `Port ${port} ${isTaken ? 'is in use' : `cannot be used (${messageOf(error)})`}. ` +
        `Choose another with ${flag}${isTaken ? '' : ', or another address with --host'}.`,
    );
  });
  return server;
}
