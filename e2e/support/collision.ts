import { makeRepository } from './repository';
import { leaf } from './stack';

/** Two runs on one repository, after a beat: the younger's leaf `b` is held behind the older's. */
export async function colliding(stack) {
  const repo = makeRepository().path;
  await stack.script({ root: { children: [leaf('a'), leaf('b', { dependsOn: ['a'] })] } });
  const runs = [];
  for (let n = 0; n < 2; n++) {
    const refining = stack.hold({ step: 'refine' });
    const { id } = await stack.client.submit({ prompt: 'Do the work.', repo, previews: false });
    stack.runIds.push(id);
    runs.push({ id, ...stack.hold({ step: 'exec', run: id }) });
    refining.release();
    await runs[n].reached();
  }
  const [older, younger] = runs;
  const beat = await stack.client.board.beat();
  younger.release();
  const held = await stack.when(younger.id, ({ reason }) => reason !== null, 'the hold');
  return { older, younger, beat, held };
}
