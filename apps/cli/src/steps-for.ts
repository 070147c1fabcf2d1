import { isAbout, type RunView } from '@echelon/domain';
import { saveBundle } from './bundle';
import type { Connection } from './stack/connect';
import { nextSteps } from './view/next-steps';

/** What to type next, in paragraphs. A branch that is not in the repository is saved first. */
export async function stepsFor(
  { client, hint, dataDir }: Connection,
  view: RunView,
): Promise<string[]> {
  const { id } = view;
  const needsBundle = view.status === 'succeeded' && !view.isLocal;
  const bundle = needsBundle ? await saveBundle(await client.bundle(id), id, dataDir) : null;
  const escalation = view.attention.find((item) => isAbout(item, 'baseline'));
  const log = escalation ? await client.stepLog(id, escalation.about.stepId) : null;
  return nextSteps({ view, bundle, log }, hint);
}
