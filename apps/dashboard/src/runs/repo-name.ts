import type { RunSummary } from '@echelon/domain';

export function repoName({ id, repo }: RunSummary): string {
  // A repository that was made for the run is named after it.
  if (repo.endsWith(id)) return 'new repository';
  return (
    repo
      .split(/[/:]/)
      .findLast((part) => part !== '' && part !== '.git')
      ?.replace(/\.git$/, '') ?? repo
  );
}
