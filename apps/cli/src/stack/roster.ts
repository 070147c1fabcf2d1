// Who is using a data folder. Each process keeps a file of its own, which counts only while that
// very process lives, so nothing needs to be unlocked after a crash. A process writes its file
// first and reads the others second: of two that race, at least one sees the other.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { identityOf } from './process-identity';

export interface GatewayRecord {
  stage: 'starting' | 'up' | 'closing';
  url: string | null;
  hasPrivateDatabase: boolean;
  /** Started by another command, and exits once idle. */
  isBackground: boolean;
  /** Of the settings that it started with. */
  fingerprint: string;
}

export interface Member {
  pid: number;
  identity: string | null;
}

export type Gateway = GatewayRecord & Member;

export const gatewaysOf = (dataDir: string): Roster<GatewayRecord> =>
  new Roster(join(dataDir, 'gateways'));

/** Commands that are talking to a gateway. A background stack stays up for them. */
export const clientsOf = (dataDir: string): Roster<object> => new Roster(join(dataDir, 'clients'));

export function isAlive({ pid, identity }: Member): boolean {
  return identity !== null && identityOf(pid) === identity;
}

export class Roster<Entry extends object> {
  private readonly own: string;

  constructor(private readonly folder: string) {
    this.own = join(folder, `${process.pid}.json`);
  }

  enter(entry: Entry): void {
    const member: Member = { pid: process.pid, identity: identityOf(process.pid) };
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${this.own}.draft`, JSON.stringify({ ...entry, ...member }), { mode: 0o600 });
    renameSync(`${this.own}.draft`, this.own);
  }

  leave(): void {
    rmSync(this.own, { force: true });
  }

  /** Differs once a process has entered or left, however briefly it stayed. */
  stamp(): number | undefined {
    return statSync(this.folder, { throwIfNoEntry: false })?.mtimeMs;
  }

  /** The other live processes. Clears away the files of dead ones. */
  others(): (Entry & Member)[] {
    return this.paths().flatMap((path) => {
      const member = this.read(path);
      if (member && isAlive(member)) return [member];
      if (member) rmSync(path, { force: true });
      return [];
    });
  }

  private paths(): string[] {
    try {
      return readdirSync(this.folder)
        .map((name) => join(this.folder, name))
        .filter((path) => path.endsWith('.json') && path !== this.own);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw error;
    }
  }

  /** Null if its process has just left, or a power cut emptied it. */
  private read(path: string): (Entry & Member) | null {
    try {
      return JSON.parse(readFileSync(path, 'utf8')) as Entry & Member;
    } catch {
      return null;
    }
  }
}
