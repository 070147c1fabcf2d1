import { PACK_TYPE, type PackOutline, type StoredBases, UPLOAD_TIMEOUT_MS } from '@echelon/domain';
import type { Transport } from './transport';

/** The commits that a gateway keeps for runs to start from. */
export class BasesClient {
  constructor(private readonly api: Transport) {}

  /** Those of the commits that it has, in the order given. */
  lookUp(commits: string[]): Promise<StoredBases> {
    return this.api.json('/bases/lookup', { method: 'POST', body: { commits } });
  }

  async put({ commit, shallow, have }: PackOutline, pack: Blob): Promise<void> {
    const query = new URLSearchParams({ shallow: shallow.join(','), ...(have && { have }) });
    await this.api.json(`/bases/${commit}?${query.toString()}`, {
      method: 'PUT',
      body: pack,
      headers: { 'content-type': PACK_TYPE },
      timeoutMs: UPLOAD_TIMEOUT_MS,
    });
  }
}
