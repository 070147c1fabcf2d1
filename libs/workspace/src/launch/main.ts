// The launcher's process. It imports next to nothing, since being small is its whole use.
import { finished } from 'node:stream/promises';
import { type Batch, batching, Conduit, type Order, type Report } from './channel';
import { type Program, type Running, startHere } from './program';

const programs = new Map<number, { conduit: Conduit; running: Running }>();
const report = batching<Report>((batch) => process.send!(batch));

process.on('message', (batch: Batch<Order>) => {
  for (const [id, order] of batch) {
    if (order.is === 'kill') kill(id);
    else if (order.is !== 'start') programs.get(id)?.conduit.receive(order);
    else run(id, order.program).catch(({ message }: Error) => report(id, { is: 'fault', message }));
  }
});
// Its service has ended, perhaps in the middle of a send.
for (const event of ['disconnect', 'error']) process.on(event, () => process.exit());
// A supervisor may signal every process at once, and the service needs git while it drains.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);

async function run(id: number, program: Program): Promise<void> {
  const conduit = new Conduit((flow) => report(id, flow));
  const running = startHere(program);
  programs.set(id, { conduit, running });
  report(id, { is: 'started', pid: running.pid });
  conduit.pipe(running.stdin);
  running.stdout.pipe(conduit, { end: false });
  const exit = await running.ended;
  await finished(conduit.end(), { readable: false }).catch(() => undefined);
  programs.delete(id);
  report(id, { is: 'exit', exit });
}

function kill(id: number): void {
  const { conduit, running } = programs.get(id) ?? {};
  running?.kill();
  // Nobody may be left to read the rest.
  running?.stdout.destroy();
  conduit?.destroy();
}
