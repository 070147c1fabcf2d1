import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { ProblemError } from '@echelon/client';
import { type PackOutline, type RunRequest, type RunView } from '@echelon/domain';
import { machineId, parseProjectFile } from '@echelon/settings';
import type { Connection } from '../stack/connect';
import { noteUpload } from './uploads';

/**
 * Submits a run. A local repository goes by its path if the gateway can read it, and is uploaded if not.
 * What is wrong with the repository is thrown as a ProblemError or a RepositoryError.
 */
export async function submitRun(
  connection: Pick<Connection, 'client' | 'dataDir'>,
  request: RunRequest,
  onUpload?: (bytes: number) => void,
): Promise<RunView> {
  const { client, dataDir } = connection;
  const { repo: path, ref } = request;
  if (path === undefined || !isAbsolute(path)) return client.submit(request);
  // On another machine the same path may well exist, and hold something else.
  if ((await client.access.me()).machine === machineId()) {
    const run = await client.submit(request).catch(nullIfRepoRefused);
    if (run) return run;
  }

  const { readBroughtFiles, uploadRepository } = await import('@echelon/workspace');
  const receiver = {
    lookUp: (commits: string[]) => client.bases.lookUp(commits),
    put: (outline: PackOutline, pack: Blob) => {
      onUpload?.(pack.size);
      return client.bases.put(outline, pack);
    },
  };
  const sent = await uploadRepository({ path, ref }, receiver, join(dataDir, 'imports'));
  const { repo, remote, base, format, notices, projectFile } = sent;
  // It is for the gateway to say what is wrong with the file.
  const declared = projectFile === null ? null : parseProjectFile(projectFile);
  const asked = declared && 'bring' in declared ? declared.bring.files : [];
  const files = await readBroughtFiles(repo, asked);
  if (files.length > 0) {
    const names = files.map((file) => file.path).join(', ');
    notices.push(`These ignored files were uploaded too, as bring.files asks: ${names}.`);
  }

  const upload = { base, remote, format, notices, files };
  const run = await client.submit({ ...request, repo, ref: sent.ref ?? undefined, upload });
  await noteUpload(dataDir, run.id, repo);
  return run;
}

/** As for git, a colon before any slash makes it a URL, unless there is such a folder. */
export function locate(repo: string): string {
  return /^[^/]+:/.test(repo) && !existsSync(repo) ? repo : resolve(repo);
}

function nullIfRepoRefused(error: unknown): null {
  if (error instanceof ProblemError && error.problem.errors?.[0]?.field === 'repo') return null;
  throw error;
}
