// The dashboard on a run of 1,000 nodes: opening each view, and scrolling it while events stream in.
import { DRAWN, openPage, withBrowser } from './browser.js';
import { median, ms, quantile, repeated } from './figures.js';
import { Rig } from './rig.js';
import { grid } from './shapes.js';

/* global document, requestAnimationFrame */

const STREAM_MS = 8000;
const EDITED_LEAVES = 100;

export async function* dashboard(options) {
  const scenario = grid(27, 36);
  for (const { children } of scenario.root.children) {
    children.forEach((leaf, n) => (leaf.dependsOn = n % 3 === 2 ? [`l${n - 1}`] : []));
  }
  yield* await withBrowser((browser) =>
    Rig.serving(options, scenario, (rig) => measure(rig, browser)),
  );
}

async function measure(rig, browser) {
  let run = (await rig.run({ maxConcurrency: 16 })).view;
  const rows = [];
  const open = (view) => openPage(browser, rig, `/runs/${run.id}/${view}`, DRAWN[view]);

  for (const view of Object.keys(DRAWN)) {
    const times = await repeated(5, async () => {
      const { page, tookMs } = await open(view);
      await page.close();
      return tookMs;
    });
    rows.push([
      `Opening the ${view}, with ${run.seq} events`,
      `${ms(median(times))}, ${ms(Math.max(...times))} at worst`,
    ]);
  }

  for (const view of Object.keys(DRAWN)) {
    const { page } = await open(view);
    // Only a large tree or graph opens collapsed.
    const expand = page.getByRole('button', { name: 'Expand all' });
    if (await expand.isVisible()) await expand.click();
    const before = await startWork(rig.client, run);
    const gaps = await page.evaluate(scrollAndCountFrames, STREAM_MS);
    const { seq } = await rig.client.get(run.id);
    const rate = (count) => Math.round((count * 1000) / STREAM_MS);
    rows.push([
      `Scrolling the ${view}, under ${rate(seq - before.seq)} events a second`,
      `${rate(gaps.length)} frames a second, ${ms(quantile(gaps, 0.95))} at p95`,
    ]);
    await page.close();
    run = await rig.finished(run.id);
  }
  return rows;
}

/** Has many leaves done again, all released at once, so that events stream onto the full log. */
async function startWork(client, { id, nodes }) {
  const leaves = nodes.filter(({ id: nodeId }) => /\/l(0|3|6|9)$/.test(nodeId));
  for (const [index, { id: nodeId, version }] of leaves.slice(0, EDITED_LEAVES).entries()) {
    await client.edit(id, { nodeId, version, field: 'brief', value: 'Again.' });
    if (index === 0) await client.command(id, 'pause');
  }
  return client.command(id, 'resume');
}

/** In the page. Gives the time between each frame and the next. */
async function scrollAndCountFrames(forMs) {
  const box = document.querySelector('main .scroll');
  // Below the timeline is a plain list, which would flatter it.
  const range = box.querySelector('.timeline') ? 300 : box.scrollHeight - box.clientHeight;
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (const end = last + forMs; last < end;) {
    box.scrollTop = (gaps.length * 12) % range;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}
