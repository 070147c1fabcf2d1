// A person at the dashboard, in a real browser.
import { findChromium } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { chromium } from 'playwright-core';

/** Gives `open(path)`, which follows a sign-in link. A page error or a policy violation fails the test. */
export function useDashboard(stack) {
  let browser;
  const faults = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium() });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async (path, { code = undefined } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    await page.exposeFunction('reportFault', (fault) => faults.push(fault));
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) =>
        reportFault(`${event.violatedDirective} ${event.blockedURI}`),
      ),
    );
    await page.goto(`${stack.url}${path}#code=${code ?? (await stack.client.signInCode()).code}`);
    return page;
  };
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
export const region = (scope, name) => scope.getByRole('region', { name, exact: true });
export const panelOf = (page) => page.getByRole('complementary', { name: 'Node' });
export const rowOf = (page, nodeId) => page.locator(`[id="row-${nodeId}"]`);
export const openTab = (page, name) => panelOf(page).getByRole('tab', { name }).click();

/** Waits until the text is in view. */
export const sees = (scope, text) => scope.getByText(text).first().waitFor();

export const reaches = (page, status) =>
  sees(page.getByRole('status', { name: 'Run status' }), status);
