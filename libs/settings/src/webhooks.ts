// No value is ever quoted here: an address can be as secret as a key, and Slack's is.
import type { Config, EndpointConfig } from '@echelon/domain';
import { SetupError } from './setup-error';

const KEY_BYTES = { least: 24, most: 64 };
const MAKE_ONE = 'Make one with `echo "whsec_$(openssl rand -base64 32)"`.';

export interface Endpoint extends Omit<EndpointConfig, 'url' | 'secret'> {
  url: string;
  /** Several while one replaces another. Slack's form may have none. */
  keys: Buffer[];
}

/** The config's endpoints, each with its address and keys from the environment. */
export function endpointsFrom(config: Config['webhooks'], env: NodeJS.ProcessEnv): Endpoint[] {
  return config.map(({ name, format, events, timeoutSeconds }) => {
    const [urlName, secretName] = [webhookVariable(name, 'URL'), webhookVariable(name, 'SECRET')];
    const url = env[urlName]?.trim();
    const secrets = env[secretName]?.match(/\S+/g) ?? [];
    if (!url) {
      throw new SetupError(
        `The webhook "${name}" has no address. Set ${urlName}, or take it out of the config file.`,
      );
    }
    if (!isPlainHttp(url)) {
      throw new SetupError(`${urlName} must be an https or http URL, with no user or password.`);
    }
    if (secrets.length === 0 && format === 'standard') {
      throw new SetupError(
        `The webhook "${name}" has no secret to sign with. Set ${secretName}. ${MAKE_ONE}`,
      );
    }
    const keys = secrets.map((secret) => keyIn(secret, secretName));
    return { name, format, events, timeoutSeconds, url, keys };
  });
}

/** Like all that start with ECHELON_, it is kept from git and from commands. */
export function webhookVariable(name: string, part: 'URL' | 'SECRET'): string {
  return `ECHELON_WEBHOOK_${name.toUpperCase().replaceAll('-', '_')}_${part}`;
}

function isPlainHttp(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

function keyIn(secret: string, variable: string): Buffer {
  const key = Buffer.from(/^whsec_([A-Za-z\d+/]+={0,2})$/.exec(secret)?.[1] ?? '', 'base64');
  if (key.length >= KEY_BYTES.least && key.length <= KEY_BYTES.most) return key;
  throw new SetupError(
    `${variable} must be "whsec_" and ${KEY_BYTES.least} to ${KEY_BYTES.most} bytes in base64. ` +
      MAKE_ONE,
  );
}
