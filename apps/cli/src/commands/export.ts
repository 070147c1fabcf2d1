import { saveBundle } from '../bundle';
import { EXIT, type ExitCode } from '../exit';
import { fetchInto } from '../remote/fetch-branches';
import { uploadedFrom } from '../remote/uploads';
import { unlessAborted } from '../signals';
import { takeBranch } from '../view/next-steps';
import { print, printJson } from '../view/output';
import { paragraphs } from '../view/page';
import { diffstat } from '../view/patch';
import { list } from '../view/report';
import { paintFor } from '../view/text';
import { openRun, type RunFlags } from './open-run';

export async function exportRun(id: string, flags: RunFlags): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const { client, dataDir } = connection;
  const partial = await unlessAborted(signal, client.partial.export(run.id));
  const { included, missing, warnings } = partial;
  const download = (): Promise<Blob> => client.partial.bundle(run.id);
  const repo = await uploadedFrom(dataDir, run.id);
  const { branch } = repo ? await fetchInto(repo, { ...partial, bundle: download }) : partial;
  const bundle =
    partial.isLocal || repo
      ? null
      : await saveBundle(await download(), `${run.id}-partial`, dataDir);
  if (flags.json) {
    printJson({ ...partial, branch, bundle });
    return EXIT.ok;
  }

  const paint = paintFor(process.stdout);
  const count = `${included.length} of ${included.length + missing.length} leaves`;
  const lacking = missing.map((node) => `${node.id} (${node.title}): ${node.reason}`);
  const parts = [
    `${paint('yellow', 'Partial:')} ${count}\nBranch   ${paint('bold', branch)}`,
    diffstat(partial.diffstat, paint),
    list(paint('yellow', 'Missing:'), lacking),
    list(paint('yellow', 'Before you trust it:'), warnings),
    takeBranch(run, branch, bundle),
  ];
  print(paragraphs(...parts));
  return EXIT.ok;
}
