import { RepositoryError } from '../errors';

export class TooLargeError extends RepositoryError {
  constructor(maxBytes: number) {
    super(
      'repo',
      `It is over the limit of ${maxBytes / 2 ** 20} MB for a repository, as git packs it. Move ` +
        'large files to Git LFS, or have the operator raise limits.repositoryMb.',
    );
  }
}

export async function* atMost(
  maxBytes: number,
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw new TooLargeError(maxBytes);
    yield chunk;
  }
}
