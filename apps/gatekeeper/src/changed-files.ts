import type { Diffstat } from '@echelon/domain';
import { section } from '@echelon/worker';

export function changedFilesSection({ files }: Diffstat): string {
  const lines = files.map(({ path, added, removed }) =>
    added === null ? `${path} (binary)` : `${path} +${added} -${removed}`,
  );
  return section('changed_files', lines.join('\n'));
}
