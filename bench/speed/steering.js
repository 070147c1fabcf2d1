// What a person waits for when they start or steer a run. Each try has a run of its own.
import { DRAWN, timePress } from './browser.js';
import { grid } from './shapes.js';

/** No leaf ends, so that the machine is otherwise idle. */
const STILL = { latencyMs: { exec: 600_000 } };
const LEAF = 'root/c0/l0';
const STATUS = '[aria-label="Run status"]';

export async function* steering(rig, ways, size) {
  yield* submitting(rig, ways, size);
  yield* planned(rig, ways, size);
  yield* exporting(rig, ways, size);
}

async function* submitting(rig, { timed, cli, mcp, page, cancelling }, { runs }) {
  await rig.script(grid(1, 1, { latencyMs: { refine: 600_000 } }));
  const repo = await rig.repository();
  const prompt = 'Write the files.';
  const form = async (tab) => {
    await tab.getByLabel('What should be done?').fill(prompt);
    await tab.getByLabel('Repository').fill(repo);
    return timePress(tab, 'Start run', DRAWN.tree);
  };
  yield [
    `Submitting, with ${runs} runs`,
    {
      HTTP: cancelling(timed(() => rig.submit({ repo }))),
      CLI: cancelling(cli('run', prompt, '--repo', repo, '--detach')),
      MCP: cancelling(mcp('submit', { prompt, repo })),
      page: cancelling(page('/new', 'form', form)),
    },
  ];
}

async function* planned(rig, { timed, cli, following, page, bringing }, { side }) {
  const { client } = rig;
  await rig.script(grid(side, side, STILL));
  const repo = await rig.repository();
  const http = (send) => (id, item) => timed(() => send(id, item));
  const onRun = (work) => (id) => page(`/runs/${id}/tree?node=${LEAF}`, DRAWN.tree, work);

  /** Each way is tried on a run whose plan awaits approval, and must bring the event about. */
  const row = (name, event, timers, prepare) => {
    const attempt = (timerOf) => async () => {
      const { id, attention } = await rig.waiting('plan', { repo, approvePlan: true });
      await prepare?.(id);
      const tookMs = await bringing(event, id, timerOf(id, attention[0].id));
      if (event !== 'run.cancelled') await client.command(id, 'cancel');
      return tookMs;
    };
    const tried = Object.entries(timers).map(([way, timerOf]) => [way, attempt(timerOf)]);
    return [`${name}, with ${side ** 2} leaves`, Object.fromEntries(tried), 3];
  };

  yield row('Answering', 'plan.approved', {
    HTTP: http((id, item) => client.answer(id, item, { approved: true })),
    CLI: (id) => following('approve', id),
    page: onRun((tab) => timePress(tab, 'Approve plan', [STATUS, 'running'])),
  });
  yield row('Editing', 'node.edited', {
    HTTP: http((id) => client.edit(id, { nodeId: LEAF, version: 1, field: 'brief', value: 'No.' })),
    CLI: (id) => following('edit', id, LEAF, 'No.'),
    page: onRun(async (tab) => {
      await tab.getByRole('button', { name: 'Edit brief' }).click();
      await tab.getByRole('textbox', { name: 'Brief' }).fill('No.');
      return timePress(tab, 'Save as version 2', ['[aria-label=Brief]', 'your words']);
    }),
  });
  yield row('Pausing', 'run.paused', {
    HTTP: http((id) => client.command(id, 'pause')),
    CLI: (id) => cli('pause', id),
    page: onRun((tab) => timePress(tab, 'Pause', [STATUS, 'paused'])),
  });
  const resuming = {
    HTTP: http((id) => client.command(id, 'resume')),
    CLI: (id) => following('resume', id),
    page: onRun((tab) => timePress(tab, 'Resume', [STATUS, 'waiting'])),
  };
  yield row('Resuming', 'run.resumed', resuming, (id) => client.command(id, 'pause'));
  yield row('Changing the budget', 'budget.changed', {
    HTTP: http((id) => client.setBudget(id, { budgetUsd: 9000 })),
    CLI: (id) => following('budget', id, '--usd', '9000'),
    page: onRun(async (tab) => {
      await tab.getByTitle('Cost and budget').click();
      await tab.getByLabel('Total in dollars').fill('9000');
      return timePress(tab, 'Set budget', ['[title="Cost and budget"]', 'of $9000']);
    }),
  });
  yield row('Cancelling', 'run.cancelled', {
    HTTP: http((id) => client.command(id, 'cancel')),
    CLI: (id) => cli('cancel', id),
    page: onRun(async (tab) => {
      await tab.getByRole('button', { name: 'More actions' }).click();
      await tab.getByRole('menuitem', { name: 'Cancel run' }).click();
      return timePress(tab.getByRole('alertdialog'), 'Cancel run', [STATUS, 'cancelled']);
    }),
  });
}

/** Of a run whose last leaf awaits approval. */
async function* exporting(rig, { timed, cli, page }, { side }) {
  const scenario = grid(side, side);
  const chunks = scenario.root.children;
  chunks.at(-1).dependsOn = chunks.slice(0, -1).map(({ key }) => key);
  chunks.at(-1).approval = true;
  await rig.script(scenario);
  const attempt = (timerOf) => async () => {
    const { id } = await rig.waiting('approval', {
      repo: await rig.repository(),
      approvalPolicy: 'The last.',
    });
    const tookMs = await timerOf(id)();
    await rig.client.command(id, 'cancel');
    return tookMs;
  };
  const press = (tab) =>
    timePress(tab, 'Export as partial', ['[aria-label="Partial branch"]', 'echelon/']);
  yield [
    `Exporting ${side ** 2} leaves`,
    {
      HTTP: attempt((id) => timed(() => rig.client.partial.export(id))),
      CLI: attempt((id) => cli('export', id)),
      page: attempt((id) => page(`/runs/${id}/result`, 'main .card', press)),
    },
    1,
  ];
}
