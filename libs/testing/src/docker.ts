import { spawnSync } from 'node:child_process';

let running: boolean | undefined;

/** Synchronous, as Jest needs to know which suites to skip while it collects them. */
export function hasDocker(): boolean {
  running ??=
    spawnSync('docker', ['version', '--format', '{{.Server.Version}}'], { timeout: 3000 })
      .status === 0;
  return running;
}

/** Runs `image` until its log has shown `ready` so many `times`. */
export async function startContainer(options: {
  image: string;
  port: number;
  env?: Record<string, string>;
  command?: string[];
  ready: string;
  times?: number;
}): Promise<{ address: string; stop: () => Promise<void> }> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const container = new GenericContainer(options.image)
    .withExposedPorts(options.port)
    .withEnvironment(options.env ?? {})
    .withWaitStrategy(Wait.forLogMessage(options.ready, options.times));
  if (options.command) container.withCommand(options.command);
  const started = await container.start();
  return {
    address: `${started.getHost()}:${started.getMappedPort(options.port)}`,
    stop: async () => void (await started.stop()),
  };
}
