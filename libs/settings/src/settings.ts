import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Config, type RepositoryAccess, type Service, SERVICES } from '@echelon/domain';
import { hostFrom, isLoopback, monitorPortFrom, publicUrlFrom } from './address';
import { readConfig } from './config-file';
import { dataDirFrom } from './paths';
import { repositoryAccessFrom } from './repository-access';
import { SetupError } from './setup-error';
import { randomKeptIn } from './token';
import { type Endpoint, endpointsFrom } from './webhooks';

const DEFAULT_PORT = 7433;
const DEFAULT_CONCURRENCY = 16;
const MIN_KEY_CHARS = 32;
/** Fewer than `isOwnVariable` names: a value such as that of ECHELON_HOST is no secret. */
const SECRET_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'ECHELON_TOKEN',
  'ECHELON_SECRET_KEY',
  'ECHELON_GIT_CREDENTIALS',
  'DATABASE_URL',
  'REDIS_URL',
];

export const MAKE_A_KEY =
  'Give every Echelon process the same ECHELON_SECRET_KEY, made with `openssl rand -base64 32`.';

export interface ServeFlags {
  host?: string;
  port?: number;
  monitorPort?: number;
  publicUrl?: string;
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
  readonly host: string;
  readonly port: number;
  /** For probes and scrapes. Null for none, so that processes can share a machine. */
  readonly monitorPort: number | null;
  /** The origin at which people reach the gateway, if the operator has named one. */
  readonly publicUrl: string | null;
  readonly repositoryAccess: RepositoryAccess;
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
  /** Null also if the config gives it to commands, and so lets it be stored with runs. */
  readonly githubToken: string | null;
  readonly sandboxEnabled: boolean;
  /** Of the variables that the config lets a repository bring along, those that are set. */
  readonly variables: Record<string, string>;
  private readonly readWebhooks: () => Endpoint[];
  private endpoints?: Endpoint[];
  private readonly givenSecretKey: string | null;

  constructor(flags: ServeFlags, env: NodeJS.ProcessEnv) {
    this.dataDir = dataDirFrom(flags.dataDir, env);
    const usual = join(this.dataDir, 'config.yml');
    this.configPath = env.ECHELON_CONFIG
      ? resolve(env.ECHELON_CONFIG)
      : existsSync(usual)
        ? usual
        : null;
    this.config = readConfig(this.configPath);
    this.host = hostFrom(flags.host ?? env.ECHELON_HOST);
    this.port = flags.port ?? DEFAULT_PORT;
    this.monitorPort = monitorPortFrom(flags.monitorPort?.toString() ?? env.ECHELON_MONITOR_PORT);
    this.publicUrl = publicUrlFrom(flags.publicUrl ?? env.ECHELON_PUBLIC_URL);
    const isPrivate = isLoopback(this.host) && this.publicUrl === null;
    this.repositoryAccess = repositoryAccessFrom(this.config.repositories, env, isPrivate);
    this.services = pick('--only', flags.only, SERVICES);
    this.tiers = pick('--tiers', flags.tiers, this.config.ladder.tiers);
    this.concurrency = flags.concurrency ?? DEFAULT_CONCURRENCY;
    this.databaseUrl = urlFrom(env, 'DATABASE_URL', ['postgres', 'postgresql']);
    this.redisUrl = urlFrom(env, 'REDIS_URL', ['redis', 'rediss']);
    this.apiKey = env.ANTHROPIC_API_KEY?.trim() || null;
    this.apiBaseUrl = urlFrom(env, 'ANTHROPIC_BASE_URL', ['https', 'http']) ?? undefined;
    this.sandboxEnabled = isOn(env, 'ECHELON_SANDBOX');
    this.variables = variablesFrom(env, this.config.sandbox.allowedVariables);
    const sendsWebhooks = this.services.includes('gateway') && isOn(env, 'ECHELON_WEBHOOKS');
    const githubToken = env.GITHUB_TOKEN?.trim() || null;
    const isShared = Object.values(this.variables).some((value) => value.trim() === githubToken);
    this.githubToken = isShared ? null : githubToken;
    this.readWebhooks = () => (sendsWebhooks ? endpointsFrom(this.config.webhooks, env) : []);
    this.givenSecretKey = env.ECHELON_SECRET_KEY?.trim() || null;

    if (this.givenSecretKey !== null && this.givenSecretKey.length < MIN_KEY_CHARS) {
      throw new SetupError(`ECHELON_SECRET_KEY is too short to be safe. ${MAKE_A_KEY}`);
    }
    if (this.databaseUrl === null && this.services.length < SERVICES.length) {
      throw new SetupError(
        'Services that run apart need a database to share. Set DATABASE_URL, or leave out --only.',
      );
    }
  }

  /** Read at first use, so that only a gateway needs their secrets, and a backup does not. */
  get webhooks(): Endpoint[] {
    return (this.endpoints ??= this.readWebhooks());
  }

  /** The folders and files that no sandboxed command may read. */
  privatePaths(): string[] {
    const keys = Object.values(this.config.repositories.credentials).flatMap(
      ({ passwordFile, sshKeyFile }) => [passwordFile, sshKeyFile],
    );
    keys.push(this.config.github.tokenFile);
    return [this.dataDir, this.configPath, ...keys].filter((path) => typeof path === 'string');
  }

  /** Encrypts what runs bring along. Null where services run apart and were given none to share. */
  secretKey(): string | null {
    const isAlone = this.services.length === SERVICES.length;
    return this.givenSecretKey ?? (isAlone ? randomKeptIn(this.dataDir, 'secret-key') : null);
  }
}

function variablesFrom(env: NodeJS.ProcessEnv, names: string[]): Record<string, string> {
  const variables: Record<string, string> = {};
  const secrets = [
    ...SECRET_VARIABLES,
    ...Object.keys(env).filter((key) => key.startsWith('ECHELON_WEBHOOK_')),
  ];
  for (const name of names) {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value === undefined) continue;
    const own = secrets.find((key) => env[key]?.trim() && env[key].trim() === value.trim());
    if (own) {
      throw new SetupError(
        `${name} has the value of ${own}, which no command may see. Give it a value of its own, ` +
          'or take it out of sandbox.allowedVariables.',
      );
    }
    variables[name] = value;
  }
  return variables;
}

function isOn(env: NodeJS.ProcessEnv, name: string): boolean {
  return pick(name, [env[name] || 'on'], ['on', 'off'])[0] === 'on';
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
