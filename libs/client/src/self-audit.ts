import type { Call, CallPage, GradeRequest, RunView, SelfAudit } from '@echelon/domain';
import { pathOf, type Transport } from './transport';

/** Automatic answers and recommendations, and how well they have held. */
export class SelfAuditClient {
  constructor(private readonly api: Transport) {}

  scores(): Promise<SelfAudit> {
    return this.api.json('/self-audit');
  }

  /** Newest first. */
  calls(kind: Call['kind'] | null = null, cursor: string | null = null): Promise<CallPage> {
    const query = new URLSearchParams({ ...(kind && { kind }), ...(cursor && { cursor }) });
    return this.api.json(`/self-audit/calls?${query.toString()}`);
  }

  grade(runId: string, callId: string, body: GradeRequest): Promise<RunView> {
    return this.api.json(pathOf(runId, 'calls', callId, 'grade'), { method: 'POST', body });
  }

  overturn(runId: string, callId: string, answer: string): Promise<RunView> {
    return this.api.json(pathOf(runId, 'calls', callId, 'overturn'), {
      method: 'POST',
      body: { answer },
    });
  }
}
