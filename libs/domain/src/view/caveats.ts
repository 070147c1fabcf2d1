// What a person must know before they trust the branch.
import * as z from 'zod';
import { isBlocking } from '../audit';
import { publicId } from '../plan/seams';
import { grantedTo, protectedAmong } from '../question/paths';
import { gatesOf } from '../run/gates';
import { nodeOf, ROOT, type Run } from '../run/state';

export const waiverSchema = z.object({
  nodeId: z.string(),
  id: z.string(),
  path: z.string(),
  message: z.string().describe("The audit's finding."),
  reason: z.string().describe('Why the reviewer let it stand.'),
});
export type Waiver = z.infer<typeof waiverSchema>;

export function waiversOf(run: Run): Waiver[] {
  return [...run.nodes.values()].flatMap(
    ({ id: nodeId, phase, passed, verdicts: { 0: verdict } }) => {
      if (!verdict || !passed.review || phase === 'skipped') return [];
      const reasons = new Map(verdict.review.waivers.map(({ id, reason }) => [id, reason]));
      return verdict.findings.filter(isBlocking).map(({ id, path, message }) => ({
        nodeId: publicId(nodeId),
        id,
        path,
        message,
        reason: reasons.get(id) ?? '',
      }));
    },
  );
}

export function caveatsOf(run: Run): string[] {
  const root = nodeOf(run, ROOT);
  const isUntested = root.plan !== null && gatesOf(run, root).checks.length === 0;
  return [
    ...(isUntested ? ['Untested: no check is run on the finished branch.'] : []),
    ...run.excused.map(
      (command) => `Excused by a person, as it failed before any change: \`${command}\`.`,
    ),
    ...run.replaced.map(
      (command) => `Replaced by its planner after the work had failed a check: \`${command}\`.`,
    ),
    ...[...run.nodes.values()]
      .flatMap((node) => protectedAmong(run, grantedTo(node)))
      .map((path) => `A person allowed a change to the protected path ${path}.`),
    ...run.flaky.map((command) => `Flaky: \`${command}\` failed, then passed on the same commit.`),
    ...waiversOf(run).map(
      ({ path, message, reason }) =>
        `Waived in ${path}: ${message} The reviewer's reason: ${reason}`,
    ),
  ];
}
