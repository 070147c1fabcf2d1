import { messageOf } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { QueueBackend } from '@echelon/worker';
import { within } from '@echelon/workspace/waiting';
import { RedisConnection } from 'bullmq';
import type { Redis } from 'ioredis';
import { ANSWER_MS, attempt, type Finding } from './finding';

/** BullMQ writes through scripts, which a replica, a full server or a narrow ACL refuses. */
const WRITE = "return redis.call('set', KEYS[1], 1, 'px', 1000)";

export function examineRedis(url: string): Promise<Finding> {
  return attempt('queue', async () => {
    if (!URL.canParse(url)) {
      throw new Error(
        'REDIS_URL is no URL. Correct it, and percent-encode any # / ? in its password.',
      );
    }
    const version = await within(ANSWER_MS, write(url)).catch((cause: unknown) => {
      if (cause instanceof SetupError) throw cause;
      const said = messageOf(cause).replace(/\.$/, '');
      const fix =
        'Point REDIS_URL at a primary server that has room and allows scripts, or unset it.';
      throw new Error(`Cannot write to Redis: ${said}. ${fix}`, { cause });
    });
    const oldest = RedisConnection.minimumVersion;
    if (version.localeCompare(oldest, 'en', { numeric: true }) < 0) {
      throw new Error(`Redis ${version} is too old. Upgrade it to ${oldest} or later.`);
    }
    return `Redis ${version}, at REDIS_URL. It took a test write.`;
  });
}

/** Gives the server's version. */
async function write(url: string): Promise<string> {
  const backend = await QueueBackend.open(url, '', 0);
  try {
    const redis = backend.options.connection as Redis;
    await redis.eval(WRITE, 1, `${backend.options.prefix}:doctor`);
    return /^redis_version:(\S+)/m.exec(await redis.info('server'))?.[1] ?? 'of unknown version';
  } finally {
    await backend.close();
  }
}
