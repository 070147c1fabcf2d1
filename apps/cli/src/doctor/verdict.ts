import type { TrialResult } from '@echelon/agent';
import { failed, type Finding, ok, warning } from './finding';

const REPORT = 'Check for a proxy that rewrites requests, or else report this as a bug in Echelon.';
const RECOVERS = 'The API took the request, and a run would ask again.';

/** Only the API can fail a trial. A model's slip is one that a run gets over. */
export function judgeTrial(check: string, result: TrialResult): Finding {
  switch (result.type) {
    case 'answered':
      return ok(check, 'It gave a valid answer.');
    case 'unanswered': {
      const why = result.problems.length > 0 ? ` (${result.problems.slice(0, 3).join('; ')})` : '';
      return warning(check, `The model gave no valid answer${why}. ${RECOVERS}`);
    }
    case 'cut':
      return warning(check, `The reply was longer than this test allows. ${RECOVERS}`);
    case 'malformed':
      return warning(check, `The reply was ${result.reason}. ${RECOVERS}`);
    case 'refused':
      return failed(check, 'Not tried: it could have passed the cap. Raise --budget-usd.');
    case 'unusable':
    case 'unsearchable':
      return failed(
        check,
        `The API turned it down: ${result.reason}. Get the key access, or list other models ` +
          'under "tiers" in the config file.',
      );
    case 'down':
      return failed(check, `The API did not answer: ${result.reason}. Try again later.`);
    case 'unavailable':
      return failed(check, 'The API is limiting the rate of calls. Try again in a minute.');
    case 'declined':
      return failed(check, `The model ${result.reason}. Try again, or list another model first.`);
    case 'unbound':
      return failed(check, `The API did not take its own thinking blocks back. ${REPORT}`);
    case 'overflowed':
      return failed(check, `The API found a short prompt too long. ${REPORT}`);
    case 'halted':
    case 'failed':
      return failed(check, result.reason);
  }
}
