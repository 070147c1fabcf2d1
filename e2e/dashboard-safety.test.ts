import { describeWith, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { openTab, panelOf, press, reaches, region, sees, useDashboard } from './support/dashboard';
import { shown } from './support/previews';
import { leaf, told, useStack } from './support/stack';

describeWith(['chromium'], 'the dashboard', () => {
  const stack = useStack();
  const open = useDashboard(stack);

  it('catches up after the gateway is killed, with no gap or repeat', async () => {
    const held = stack.hold({ step: 'exec', node: 'root/b' });
    const { id } = await stack.submit(
      { root: { children: [leaf('a'), leaf('b')] } },
      { previews: false, poll: false },
    );
    await stack.whenDone(id, 'root/a');
    const page = await open(`/runs/${id}/timeline?node=root/b&tab=transcript`);
    await sees(panelOf(page), 'Working…');

    // The page stays away until the run is over, so that it has much to catch up with.
    await page.context().setOffline(true);
    await stack.kill('all', 'SIGKILL');
    await sees(page, 'Reconnecting…');
    held.release();
    await stack.serve();
    await stack.atRest(id);
    await page.context().setOffline(false);

    await reaches(page, 'succeeded');
    await sees(panelOf(page).getByRole('log'), 'approve');
    const opened = await stack.events(id, 'step.opened');
    const drawn = await page
      .locator('[data-span]')
      .evaluateAll((bars) => bars.map((bar) => bar.dataset.span));
    expect(drawn.sort()).toEqual(opened.map(({ step }) => step.id).sort());
    expect(await page.getByText('Reconnecting…').count()).toBe(0);
  });

  it('shows markup as text, fetches nothing that it names, and keeps a preview apart', async () => {
    const markup = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
    const text = `${markup}\n\n**bold** [run](javascript:window.ran=1) ![pixel](${stack.url}/pixel.png)`;
    const framed =
      '<!doctype html><body><script>try { parent.localStorage; } catch { document.write("kept apart"); }</script>';
    const { id } = await stack.run({
      goal: { title: markup, brief: text, criteria: [text] },
      root: {
        children: [
          {
            ...shown('x', 'throwaway-ui', {}, { files: [{ path: 'index.html', content: framed }] }),
            ...{ title: markup, brief: text, preview: text },
            attempts: [{ write: { '<b>.html': markup }, summary: text, feedback: text }],
          },
        ],
      },
    });
    const page = await open(`/runs/${id}/graph?node=root/x`);
    const panel = panelOf(page);
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url()));

    await sees(region(panel, 'Brief').locator('strong'), 'bold');
    await sees(region(panel, 'Expected output'), 'never executed');
    for (const tab of ['overview', 'transcript', 'gates', 'diff']) {
      await openTab(page, tab);
      await sees(panel.getByRole('tabpanel', { name: tab }), markup);
      expect(await page.locator('#app :is(img, script, a[href^="javascript"])').count()).toBe(0);
    }
    await openTab(page, 'preview');
    await sees(page.frameLocator('iframe'), 'kept apart');
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect(fetched.filter((url) => url.includes('pixel'))).toEqual([]);

    await press(panel, 'Request changes');
    await panel.getByRole('textbox').fill('Make it blue.');
    await press(panel, 'Save as version 2');
    await until(() => told(stack.calls('exec').at(-1)).includes('Make it blue.'), 'the request');
  });
});
