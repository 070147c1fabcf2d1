import { clientsOf, type Roster } from './roster';

let held: Roster<object> | undefined;
process.once('exit', releaseStack);

/** Keeps a background stack from leaving until it is released, or this process ends. */
export function holdStack(dataDir: string): void {
  held = clientsOf(dataDir);
  held.enter({});
}

export function releaseStack(): void {
  held?.leave();
}
