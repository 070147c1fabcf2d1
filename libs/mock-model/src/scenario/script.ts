// Plays a scenario. How far a step has come is read from the ids of the calls in the request's own
// history, so runs share no state and a request that is sent again gets the same reply.
import { isSeams } from '@echelon/domain';
import { reject } from '../api/errors';
import type { Block, CreateParams } from '../api/params';
import { hashOf } from '../hash';
import type { Reply, ReplyBlock } from '../reply';
import type { Responder } from '../server/responder';
import type { Caller } from '../types';
import {
  assessmentOf,
  findingOf,
  opinionOf,
  previewOf,
  reportOf,
  reviewOf,
  riskOf,
} from './answers';
import { injectFaults } from './faults';
import { findNode } from './find';
import { opensRound, textOf } from './history';
import { planOf, replanOf } from './plans';
import { formsOf, refinementOf } from './refinement';
import type { Scenario, ScenarioAttempt } from './schema';
import { searchesOf } from './searches';
import { recipeOf } from './showcase';
import { attemptOf, type Node } from './tree';
import { trialReply } from './trial';
import { askingOf, type Call, type Stage, stagesOf } from './work';

/** What the request holds so far. */
interface Heard {
  history: Block[];
  quotes: (text: string) => boolean;
}

export function followScenario(scenario: Scenario): Responder {
  const withFaults = injectFaults(scenario.faults ?? []);
  return ({ request, params }) => withFaults(request, () => nextReply(scenario, request, params));
}

function nextReply(scenario: Scenario, caller: Caller, params: CreateParams): Reply {
  const { step, node: id, version, attempt, risk } = caller;
  if (step === 'doctor') return trialReply(params);
  if (step === null || id === null) {
    reject('The mock model picks its script by x-echelon-step and x-echelon-node. Send both.');
  }
  const history = params.messages.flatMap((message): Block[] => message.content);
  const quotes = (text: string): boolean =>
    [...params.system, ...history].some(
      (block) => block.type === 'text' && block.text.includes(text),
    );
  // Seams are reviewed under an id of their own, for which a scenario has no script.
  const node = isSeams(id) ? { id, script: {} } : findNode(scenario.root, id, version ?? 1, quotes);
  const {
    work,
    answer,
    searches = [],
  } = scriptOf(scenario, node, caller, params, { history, quotes });

  const round = `${step}_${attempt ?? 1}_${hashOf(JSON.stringify([id, version, risk])).slice(0, 8)}`;
  // A summary replaces the history, so it has to carry the progress across.
  const noteOf = ({ key }: Stage): string => `The ${key} of round ${round} is done.`;
  const hasCall = (prefix: string): boolean =>
    history.some((block) => block.type === 'tool_use' && block.id.startsWith(prefix));
  const done = work.filter(
    (stage) => quotes(noteOf(stage)) || hasCall(`toolu_${round}_${stage.key}_`),
  );
  const hasBegun = done.length > 0 || hasCall(`toolu_${round}_`);

  if (params.tool_choice.type === 'none') {
    const text = `Summary of the work on ${id}. ${done.map(noteOf).join(' ') || 'All is still to do.'}`;
    return { content: [{ type: 'text', text }] };
  }

  const { key: phase, calls } = work.find((stage) => !done.includes(stage)) ?? {
    key: 'submit',
    calls: [{ name: 'submit', input: answer }],
  };
  const content = calls.map((call, index) => {
    if (!params.tools.some((tool) => tool.name === call.name)) {
      reject(`The script for ${step} calls the tool "${call.name}", which the request lacks.`);
    }
    const callId = `toolu_${round}_${phase}_${params.messages.length}_${index}`;
    return { type: 'tool_use' as const, id: callId, ...call };
  });

  if (hasBegun && !params.messages.slice(-1).some(opensRound)) return { content };
  return {
    content: [...searches, ...content],
    latencyMs: node.script.latencyMs?.[step] ?? scenario.latencyMs?.[step],
    streamMs: node.script.streamMs?.[step] ?? scenario.streamMs?.[step],
    outputTokens: node.script.outputTokens?.[step] ?? scenario.outputTokens?.[step],
  };
}

function scriptOf(
  scenario: Scenario,
  node: Node,
  caller: Caller,
  params: CreateParams,
  { history, quotes }: Heard,
): { work: Stage[]; answer: Call['input']; searches?: ReplyBlock[] } {
  const attempt = (): ScenarioAttempt => attemptOf(node, caller.attempt ?? 1);
  const request = textOf(params.messages[0]?.content ?? []);
  if (caller.role === 'scout') {
    const answer = `Scouted: ${/<question>\n(.*)/.exec(request)?.[1]}`;
    return { work: stagesOf({ run: ['ls'] }), answer: { answer } };
  }
  switch (caller.step) {
    case 'refine':
      return { work: [], answer: refinementOf(scenario, params) };
    case 'form':
      return { work: [], answer: formsOf(scenario, params) };
    case 'plan':
      return { work: [], answer: planOf(node) };
    case 'replan':
      return { work: [], answer: replanOf(node) };
    case 'preview':
      return { work: [], answer: previewOf(node) };
    case 'probe': {
      const risk = riskOf(node, caller.risk);
      const { blocks, sources } = searchesOf(risk, params);
      return { work: [], answer: findingOf(risk, sources), searches: blocks };
    }
    case 'exec': {
      const ask = attempt().asks?.find(({ question }) => !quotes(`Question: ${question}\n`));
      return {
        work: stagesOf(attempt(), history, ask),
        answer: ask ? askingOf(ask) : reportOf(node, attempt()),
      };
    }
    case 'decide': {
      const ask =
        attempt().asks?.find(({ question }) => quotes(`<the_executors_question>\n${question}\n`)) ??
        reject(`The scenario has no such question for "${node.id}". Add it to its attempt's asks.`);
      return { work: [], answer: assessmentOf(ask) };
    }
    case 'seams':
      return { work: stagesOf({ write: node.script.seams }), answer: reportOf(node, {}) };
    case 'review': {
      const concern = /<your_concern>\n(.*)\n/.exec(request)?.[1];
      if (concern) return { work: [], answer: opinionOf(attempt(), concern) };
      const { review, fix } = attempt();
      return {
        work: stagesOf({ write: review === 'trivial' ? fix : {} }),
        answer: reviewOf(attempt(), request),
      };
    }
    case 'showcase':
      return { work: stagesOf({ run: node.script.showcase?.run }), answer: recipeOf(node, params) };
    case 'score':
      return { work: [], answer: { misfits: scenario.misfits ?? [] } };
    default:
      return reject(
        `The mock model has no script for the step "${caller.step}". ` +
          'It answers refine, form, plan, replan, decide, preview, probe, seams, exec, review, showcase and score.',
      );
  }
}
