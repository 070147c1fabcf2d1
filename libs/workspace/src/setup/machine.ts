import { realpath, stat } from 'node:fs/promises';
import which from 'which';

export const TOOLCHAINS = [
  ...['node', 'npm', 'pnpm', 'yarn', 'bun', 'deno', 'python', 'python3', 'uv', 'poetry'],
  ...['go', 'cargo', 'rustc', 'ruby', 'java', 'mvn', 'gradle', 'php', 'dotnet', 'cc', 'c++'],
  ...['make', 'cmake'],
];

/** Changes when a toolchain is upgraded or swapped, which a native addon or a virtualenv would mind. */
export async function describeMachine(): Promise<unknown[]> {
  const describe = async (name: string): Promise<unknown> => {
    const path = await realpath(await which(name));
    const { size, mtimeMs } = await stat(path);
    return [path, size, mtimeMs];
  };
  const programs = await Promise.all(TOOLCHAINS.map((name) => describe(name).catch(() => null)));
  return [process.platform, process.arch, ...programs];
}
