import { type Assessment, FINDING, OPTION } from './acts';
import type { Board } from './board';

/** A form has eight options at most. */
const PRIORITIES_OFFERED = 6;

/** Work that serves no current priority. What it should serve is for a person to say. */
export function unranked({ runs, priorities }: Board): Assessment {
  const serve = priorities.slice(0, PRIORITIES_OFFERED).map(OPTION.serve);
  const options = [OPTION.carryOn, OPTION.pause, ...serve];
  const findings = runs
    .filter(({ rank }) => rank === null && priorities.length > 0)
    .map(({ id: runId, priority }) => {
      const [message, recommended, reason] =
        priority === null
          ? [
              'This run serves no priority.',
              OPTION.carryOn,
              'It ranks below every priority, so it is served only when they are.',
            ]
          : [
              `This run serves ${priority}, which is no longer a priority.`,
              OPTION.pause,
              'A pause stops its spending and keeps its work.',
            ];
      const ask = {
        finding: FINDING.unranked(priority),
        choices: { options, recommended, reason },
      };
      return { runId, kind: 'unranked' as const, message, ask };
    });
  return { findings, acts: [] };
}
