// What each event of a question changes in its asker.
import type { NodeEventBody } from '../run/events';
import type { Node } from '../run/node';

export const NO_QUESTION = { question: null, reply: null } as const;

export function updateByQuestion(node: Node, event: NodeEventBody): Partial<Node> | null {
  switch (event.type) {
    case 'question.asked': {
      const { question, change } = event;
      return {
        question: { ...question, escalated: null },
        questionsAsked: node.questionsAsked + 1,
        work: { report: null, change },
      };
    }
    case 'question.escalated': {
      const { assessment, unmet } = event;
      return { question: node.question && { ...node.question, escalated: { assessment, unmet } } };
    }
    case 'question.settled': {
      const { settled } = event;
      return {
        question: null,
        reply: node.question && settled,
        settled: [...node.settled, settled],
      };
    }
    case 'paths.revoked':
      return {
        settled: node.settled.filter(
          ({ granted }) => !granted.some((path) => event.paths.includes(path)),
        ),
      };
    default:
      return null;
  }
}
