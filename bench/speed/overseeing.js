// What a person waits for when they grade or overturn an answer that code gave.
import { timePress } from './browser.js';
import { grid } from './shapes.js';

const CARD = 'main article';

export async function* overseeing(rig, { timed, cli, following, page, bringing }, { side }) {
  const { client } = rig;
  const scenario = grid(side, side);
  // One for each way to grade, and to overturn.
  for (const { attempts } of scenario.root.children
    .slice(0, 2)
    .flatMap(({ children }) => children.slice(0, 3))) {
    attempts[0].asks = [{ question: 'Which colour?' }];
  }
  await rig.script(scenario);
  const { id } = (await rig.run()).view;
  const calls = (await client.selfAudit.calls('answer')).calls.map((call) => call.id);
  const leaves = `${side ** 2} leaves`;

  /** It must bring the event about, and the run is left to finish again. */
  const attempt = (event, timerOf) => async () => {
    const tookMs = await bringing(event, id, timerOf(calls.pop()));
    await rig.finished(id);
    return tookMs;
  };

  const grade = (timerOf) => attempt('call.graded', timerOf);
  const press = (tab) =>
    timePress(tab.locator(CARD).first(), 'It was right', [CARD, 'by a person']);
  yield [
    `Grading an answer, with ${leaves}`,
    {
      HTTP: grade((call) => timed(() => client.selfAudit.grade(id, call, { grade: 'validated' }))),
      CLI: grade((call) => cli('grade', id, call, 'validated')),
      page: grade(() => page('/self-audit', CARD, press)),
    },
    1,
  ];
  const overturn = (timerOf) => attempt('node.invalidated', timerOf);
  yield [
    `Overturning one, with ${leaves}`,
    {
      HTTP: overturn((call) => timed(() => client.selfAudit.overturn(id, call, 'Green.'))),
      CLI: overturn((call) => following('overturn', id, call, 'Green.')),
      page: overturn(() =>
        page('/self-audit', CARD, async (tab) => {
          const card = tab.locator(CARD).first();
          await card.getByRole('button', { name: 'Overturn' }).click();
          await card.getByLabel('Your answer').fill('Green.');
          return timePress(card, 'Overturn', 'main:not(:has(textarea))');
        }),
      ),
    },
    1,
  ];
}
