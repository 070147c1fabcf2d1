// The dashboard, as the benchmarks open it.
import { chromium } from 'playwright-core';
import which from 'which';

/* global document, requestAnimationFrame */

/** What is in the page once a view of a run is drawn. */
export const DRAWN = { tree: '[role=treeitem]', graph: '.graph-card', timeline: '.track' };

export async function withBrowser(work) {
  // The whole browser would take a core to start each new window's own interface.
  const browser = await chromium.launch({ executablePath: which.sync('chromium-headless-shell') });
  return work(browser).finally(() => browser.close());
}

/** With an empty cache: from the start of navigation to the frame after `drawn` is in the page. */
export async function openPage(browser, rig, path, drawn) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const { code } = await rig.client.signInCode();
  await page.goto(`${rig.url}${path}#code=${code}`, { waitUntil: 'commit' });
  return { page, tookMs: await page.evaluate(timeWhenDrawn, drawn) };
}

/** From a click on the button with this name to the frame after `drawn` is in the page. */
export async function timePress(scope, name, drawn) {
  const button = scope.getByRole('button', { name, exact: true });
  const clickedAt = await button.evaluate((element) => {
    const now = performance.now();
    element.click();
    return now;
  });
  return (await button.page().evaluate(timeWhenDrawn, drawn)) - clickedAt;
}

/** In the page. `drawn` is a selector, or one with words that its element must hold. */
async function timeWhenDrawn(drawn) {
  const [selector, words = ''] = [drawn].flat();
  const giveUpAt = performance.now() + 60_000;
  while (!document.querySelector(selector)?.textContent.includes(words)) {
    if (performance.now() > giveUpAt) throw new Error(`The page never showed ${drawn}.`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return performance.now();
}
