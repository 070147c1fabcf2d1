import type { Identity, Me, NewToken, TokenView } from '@echelon/domain';
import type { Transport } from './transport';

/** Tokens and sessions. */
export class AccessClient {
  constructor(private readonly api: Transport) {}

  me(): Promise<Me> {
    return this.api.json('/me');
  }

  createToken(body: Identity): Promise<NewToken> {
    return this.api.json('/tokens', { method: 'POST', body });
  }

  /** Oldest first, with the revoked ones. */
  async tokens(): Promise<TokenView[]> {
    return (await this.api.json<{ tokens: TokenView[] }>('/tokens')).tokens;
  }

  revokeToken(name: string): Promise<TokenView> {
    return this.api.json(`/tokens/${encodeURIComponent(name)}`, { method: 'DELETE' });
  }

  signOut(): Promise<Identity> {
    return this.api.json('/session', { method: 'DELETE' });
  }
}
