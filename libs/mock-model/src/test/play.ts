import { planSchema } from '@echelon/domain';
import { type Caller, parseScenario, type Scenario, type ScenarioNode } from '..';
import { Conversation } from './conversation';
import { connect } from './harness';

/** Starts a mock on a scenario. Each question that follows opens a conversation of its own. */
export async function play(root: ScenarioNode, more: Partial<Scenario> = {}) {
  const scenario = parseScenario({ prompt: 'Do it', root, ...more });
  const { client, mock } = await connect({ scenario });
  const open = (brief?: string) => new Conversation(client, brief);
  const ask = (caller: Partial<Caller>, brief?: string) => open(brief).answer(caller);
  const plan = async (node = 'root', version = 1, brief?: string) =>
    planSchema.parse(await ask({ step: 'plan', node, version }, brief));
  const edits = async (node: string, brief?: string, version = 1) =>
    (await open(brief).next({ step: 'exec', node, version })).map((call) => call.input);
  return { mock, open, ask, plan, edits };
}

export const writes = (path: string, content = 'x'): ScenarioNode => ({
  attempts: [{ write: { [path]: content } }],
});
