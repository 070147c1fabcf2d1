import type { Reply } from '../reply';
import type { MockRequest } from '../types';
import type { ScenarioFault } from './schema';

/** A turn that stops for one of these reasons cannot have called a tool. */
const STOPS_WITHOUT_CALLS = new Set(['end_turn', 'stop_sequence', 'pause_turn']);

/** Returns a function that spoils a reply with the first matching fault that is not used up. */
export function injectFaults(
  faults: ScenarioFault[],
): (request: MockRequest, script: () => Reply) => Reply {
  const pending = faults.map(({ step, node, model, times = 1, ...effect }) => ({
    matches: (request: MockRequest) =>
      (step ?? request.step) === request.step &&
      (node ?? request.node) === request.node &&
      (model ?? request.model) === request.model,
    left: times ?? Infinity,
    effect,
  }));

  return (request, script) => {
    const fault = pending.find(({ matches, left }) => left > 0 && matches(request));
    if (!fault) return script();
    fault.left -= 1;
    if (fault.effect.status !== undefined) return fault.effect;

    const reply = { ...script(), ...fault.effect };
    if (reply.stopReason === 'max_tokens') {
      return { ...reply, outputTokens: request.body.max_tokens * 2 };
    }
    return STOPS_WITHOUT_CALLS.has(reply.stopReason ?? '')
      ? { ...reply, content: [{ type: 'text', text: 'I will stop here for now.' }] }
      : reply;
  };
}
