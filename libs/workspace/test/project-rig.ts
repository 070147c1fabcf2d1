import { setMaxListeners } from 'node:events';
import { Mask, NO_PROJECT } from '@echelon/domain';
import { afterEach, beforeEach } from '@jest/globals';
import { Sandbox } from '../src/sandbox';
import { NO_BAGGAGE, ProjectWorkspace, SetupCache } from '../src/setup';
import { useWorld } from './git/world';

export const signal = new AbortController().signal;
setMaxListeners(0, signal);

/** One worker's sandbox and setup cache, fresh for each test. */
export function useProjects() {
  const world = useWorld();
  const rig = {
    world,
    sandbox: null,
    cache: null,

    async start({ maxBytes = 1e9, ...options } = {}) {
      await rig.sandbox?.close();
      const hidden = [world.root];
      rig.sandbox = new Sandbox({ enabled: true, allowedHosts: [], hidden, ...options });
      rig.cache = new SetupCache(world.a, { maxBytes, timeoutMs: 120_000 });
    },

    async open(revision, project, brought = {}) {
      const baggage = { ...NO_BAGGAGE, ...brought };
      const surroundings = {
        ...{ project: { ...NO_PROJECT, ...project }, baggage, mask: new Mask(baggage.secrets) },
        ...{ sandbox: rig.sandbox, withPorts: (work) => work() },
      };
      return new ProjectWorkspace(await world.a.open(revision), revision, surroundings, rig.cache);
    },

    /** The output of a command in a workspace of its own, which stays open. */
    async outputAt(revision, project, command) {
      return (await run(await rig.open(revision, project), command)).output.trim();
    },
  };
  beforeEach(() => rig.start());
  afterEach(() => rig.sandbox.close());
  return rig;
}

export const run = (workspace, command, more = {}) =>
  workspace.run(command, {
    writable: true,
    timeoutMs: 120_000,
    maxOutputBytes: 9000,
    signal,
    ...more,
  });
