// Node starts a program by forking itself, and holds its event loop meanwhile: the larger the
// process, the longer. So a service leaves that to a small process of its own.
import { type ChildProcess, fork } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { killGroup } from '../kill-group';
import { type Batch, batching, Conduit, type Order, type Report } from './channel';
import { type Exit, type Program, type Running, startHere } from './program';

const STAY_SMALL = ['--max-semi-space-size=1', '--v8-pool-size=1', '--jitless'];

let script: string | undefined;
let launcher: Launcher | undefined;

/** By way of the launcher, if this process has one. */
export function start(program: Program): Running {
  if (script === undefined) return startHere(program);
  if (!launcher?.process.connected) launcher = new Launcher(script);
  return launcher.start(program);
}

/** For a short program that reads nothing. `mayFail` takes its output whatever its exit code. */
export async function outputOf(program: Program, { mayFail = false } = {}): Promise<Buffer> {
  const { stdin, stdout, ended } = start(program);
  stdin.end();
  const [output, { code, stderr, obstacle }] = await Promise.all([buffer(stdout), ended]);
  if (obstacle === undefined && (code === 0 || mayFail)) return output;
  throw new Error(`${program.name} failed: ${obstacle ?? stderr.trim()}`);
}

/**
 * `built` is main.ts as a script. It starts when first needed, and again if it is lost. The
 * function that comes back ends it.
 */
export function useLauncher(built: string): () => Promise<void> {
  script = built;
  return () => {
    script = undefined;
    if (launcher?.process.connected) launcher.process.disconnect();
    return Promise.resolve();
  };
}

interface Launched {
  conduit: Conduit;
  end: PromiseWithResolvers<Exit>;
  pid?: number;
}

class Launcher {
  readonly process: ChildProcess;
  private readonly programs = new Map<number, Launched>();
  private readonly order = batching<Order>((batch) => {
    if (this.process.connected) this.process.send(batch);
  });
  private started = 0;

  constructor(built: string) {
    // Not NODE_OPTIONS, which could load anything into it, nor any secret.
    const env = { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH };
    this.process = fork(built, {
      ...{ cwd: '/', env, execArgv: STAY_SMALL, detached: true },
      ...{ serialization: 'advanced', stdio: ['ignore', 'ignore', 'ignore', 'ipc'] },
    });
    this.process.on('message', (batch: Batch<Report>) => {
      for (const [id, report] of batch) this.take(id, report);
    });
    this.process.on('error', ({ message }) => this.lose(message));
    this.process.on('exit', (code, signal) => this.lose(signal ?? `exit code ${code}`));
  }

  start(program: Program): Running {
    const id = ++this.started;
    const conduit = new Conduit((flow) => this.order(id, flow)).on('error', () => undefined);
    const end = Promise.withResolvers<Exit>();
    // Its caller reads the output to the end before it asks.
    end.promise.catch(() => undefined);
    this.programs.set(id, { conduit, end });
    this.order(id, { is: 'start', program });
    const kill = (): void => void (this.programs.has(id) && this.order(id, { is: 'kill' }));
    return { stdin: conduit, stdout: conduit, ended: end.promise, kill };
  }

  private lose(cause: string): void {
    const message = `The process that starts programs for this service was lost (${cause}). Try again.`;
    for (const [id, { pid }] of this.programs) {
      // Its caller is about to clear up, and nothing would bound its time.
      killGroup(pid);
      this.take(id, { is: 'fault', message });
    }
  }

  private take(id: number, report: Report): void {
    const program = this.programs.get(id);
    if (!program) return;
    if (report.is === 'bytes' || report.is === 'more') return program.conduit.receive(report);
    if (report.is === 'started') return void (program.pid = report.pid);
    this.programs.delete(id);
    program.conduit.push(null);
    if (report.is === 'exit') program.end.resolve(report.exit);
    else program.end.reject(new Error(report.message));
  }
}
