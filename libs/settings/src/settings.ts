import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Config, type Service, SERVICES } from '@echelon/domain';
import { readConfig } from './config-file';
import { dataDirFrom } from './paths';
import { SetupError } from './setup-error';

const DEFAULT_PORT = 7433;
const DEFAULT_CONCURRENCY = 16;

export interface ServeFlags {
  port?: number;
  dataDir?: string;
  only?: string[];
  tiers?: string[];
  concurrency?: number;
}

/** All that one process is told, read once when it starts. A class, so that Nest can inject it. */
export class Settings {
  readonly dataDir: string;
  readonly configPath: string | null;
  readonly config: Config;
  readonly port: number;
  readonly services: Service[];
  /** The tiers whose queues this process serves. */
  readonly tiers: string[];
  /** Steps at once, for each queue. */
  readonly concurrency: number;
  /** Null for the private PostgreSQL. */
  readonly databaseUrl: string | null;
  /** Null for queues on PostgreSQL. */
  readonly redisUrl: string | null;
  readonly apiKey: string | null;
  readonly apiBaseUrl: string | undefined;
  readonly sandboxEnabled: boolean;

  constructor(flags: ServeFlags, env: NodeJS.ProcessEnv) {
    this.dataDir = dataDirFrom(flags.dataDir, env);
    const usual = join(this.dataDir, 'config.yml');
    this.configPath = env.ECHELON_CONFIG
      ? resolve(env.ECHELON_CONFIG)
      : existsSync(usual)
        ? usual
        : null;
    this.config = readConfig(this.configPath);
    this.port = flags.port ?? DEFAULT_PORT;
    this.services = pick('--only', flags.only, SERVICES);
    this.tiers = pick('--tiers', flags.tiers, this.config.ladder.tiers);
    this.concurrency = flags.concurrency ?? DEFAULT_CONCURRENCY;
    this.databaseUrl = urlFrom(env, 'DATABASE_URL', ['postgres', 'postgresql']);
    this.redisUrl = urlFrom(env, 'REDIS_URL', ['redis', 'rediss']);
    this.apiKey = env.ANTHROPIC_API_KEY?.trim() || null;
    this.apiBaseUrl = urlFrom(env, 'ANTHROPIC_BASE_URL', ['https', 'http']) ?? undefined;
    this.sandboxEnabled =
      pick('ECHELON_SANDBOX', [env.ECHELON_SANDBOX || 'on'], ['on', 'off'])[0] === 'on';

    if (this.databaseUrl === null && this.services.length < SERVICES.length) {
      throw new SetupError(
        'Services that run apart need a database to share. Set DATABASE_URL, or leave out --only.',
      );
    }
  }
}

function pick<T extends string>(
  name: string,
  asked: string[] | undefined,
  known: readonly T[],
): T[] {
  const unknown = asked?.find((value) => !known.includes(value as T));
  if (unknown !== undefined || asked?.length === 0) {
    throw new SetupError(`${name} cannot be "${unknown ?? ''}". Choose from ${known.join(', ')}.`);
  }
  return known.filter((value) => asked?.includes(value) ?? true);
}

// The value is never quoted: it may hold a password.
function urlFrom(env: NodeJS.ProcessEnv, name: string, schemes: string[]): string | null {
  const url = env[name]?.trim();
  if (!url) return null;
  if (schemes.some((scheme) => url.startsWith(`${scheme}://`))) return url;
  throw new SetupError(`${name} must be a URL that starts with ${schemes[0]}://. Fix or unset it.`);
}
