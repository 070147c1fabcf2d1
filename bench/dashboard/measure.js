// Usage: node bench/dashboard/measure.js FOLDER. The run is kept there, for the next measurement.
import { loadavg } from 'node:os';
import { resolve } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { finishedRun, startStack, TOKEN } from './stack.js';

/* global document, requestAnimationFrame */

const OPENINGS = 5;
const STREAM_MS = 8000;
const EDITED_LEAVES = 100;
const DRAWN = { tree: '[role=treeitem]', graph: '.graph-card', timeline: '.track' };

if (!process.argv[2]) throw new Error('Name a folder to keep the run in.');
const stack = await startStack(resolve(process.argv[2]));
let browser;
try {
  let run = await finishedRun(stack);
  console.log(`${run.nodes.length} nodes, ${run.seq} events`);
  browser = await chromium.launch({ executablePath: which.sync('chromium') });

  for (const view of Object.keys(DRAWN)) {
    const times = [];
    while (times.length < OPENINGS) {
      const { page, ms } = await open(run, view);
      times.push(Math.round(ms));
      await page.close();
    }
    report(`open ${view}`, { medianMs: quantile(times, 0.5), worstMs: quantile(times, 1) });
  }

  for (const view of Object.keys(DRAWN)) {
    const { page } = await open(run, view);
    if (view !== 'timeline') await page.getByRole('button', { name: 'Expand all' }).click();
    const before = await startWork(run);
    const cpuMs = await cpuClock(page);
    const gaps = await page.evaluate(scrollAndCountFrames, STREAM_MS);
    const cpuShare = +((await cpuMs()) / STREAM_MS).toFixed(2);
    const { seq } = await stack.api(`/runs/${run.id}`);
    report(`stream ${view}`, {
      eventsPerSecond: Math.round(((seq - before.seq) * 1000) / STREAM_MS),
      framesPerSecond: Math.round((gaps.length * 1000) / STREAM_MS),
      p95FrameMs: Math.round(quantile(gaps, 0.95)),
      worstFrameMs: Math.round(quantile(gaps, 1)),
      cpuShare,
    });
    await page.close();
    run = await finishedRun(stack);
  }
} finally {
  await browser?.close();
  await stack.stop();
}

/** With an empty cache: from the start of navigation to the frame after the view is in the page. */
async function open({ id }, view) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript((token) => localStorage.setItem('echelon.token', token), TOKEN);
  await page.goto(`${stack.url}/runs/${id}/${view}`, { waitUntil: 'commit' });
  const ms = await page.evaluate(async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now();
  }, DRAWN[view]);
  return { page, ms };
}

/** Has many leaves done again, all released at once, so that events stream onto the full log. */
async function startWork({ id, nodes }) {
  const leaves = nodes.filter(({ id: nodeId }) => /\/l(0|3|6|9)$/.test(nodeId));
  for (const [index, { id: nodeId, version }] of leaves.slice(0, EDITED_LEAVES).entries()) {
    await stack.api(`/runs/${id}/edits`, { nodeId, version, field: 'brief', value: 'Again.' });
    if (index === 0) await stack.api(`/runs/${id}/pause`, {});
  }
  return stack.api(`/runs/${id}/resume`, {});
}

/** Reads the processor time that the page's main thread has used from now on. */
async function cpuClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
  };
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

function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
}

function report(name, figures) {
  console.log(name.padEnd(16), JSON.stringify({ ...figures, load: +loadavg()[0].toFixed(1) }));
}
