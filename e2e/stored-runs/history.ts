// What the recording and the test share. It runs in the recorded release too, so it uses raw routes.
import { createHash } from 'node:crypto';
import { api, slideshow, staticApp, terminal } from '../support/previews';
import { leaf } from '../support/stack';

/** Stands for the recording stack's folder. */
export const FOLDER = '/recorded-folder';

const retried = {
  key: 'b',
  dependsOn: ['a'],
  checks: ['grep right b.txt'],
  attempts: [
    { run: [String.raw`printf 'NUL \0 and é'`], write: { 'b.txt': 'wrong\n' } },
    { write: { 'b.txt': 'right\n' } },
  ],
};
const revised = { attempts: [{ write: { 'a.txt': 'again\n' } }] };

/** Between them they fill every table, and end in every status. */
export const SCRIPTS = {
  tree: {
    files: { 'kept.txt': 'kept\n' },
    root: {
      children: [
        {
          key: 'part',
          review: true,
          seams: { 'seam.txt': 'seam\n' },
          risks: [{ probe: 'research', impact: 'confirms' }],
          children: [leaf('a'), retried],
        },
        ...[staticApp(), api(4310), terminal(), slideshow()],
      ],
    },
  },
  delivered: { root: { children: [leaf('a', { revised }), leaf('b')] } },
  failed: { root: { children: [leaf('a', { checks: ['false'] })] } },
  cancelled: { root: { children: [leaf('a')] } },
  waiting: { root: { children: [leaf('a', { approval: true }), leaf('b')] } },
  paused: { root: { children: [leaf('a'), leaf('b')] } },
  running: { root: { children: [leaf('a'), leaf('b', { dependsOn: ['a'] })] } },
};

/** All that the API tells of a run, by path. */
export async function answersOn(stack, id) {
  const answers = {};
  const read = async (path) => {
    const { status, body } = await stack.request('GET', `/v1/runs/${id}${path}`);
    if (status === 200) answers[path] = body;
    return answers[path];
  };
  const { nodes } = await read('');
  const events = (answers['/events'] = await stack.events(id));
  for (const path of ['/nodes', '/spend', '/diff']) await read(path);
  for (const { step } of events) if (step) await read(`/steps/${step.id}/log`);
  for (const node of nodes.map(({ id }) => encodeURIComponent(id))) {
    for (const path of ['/nodes/', '/diff?node=', '/previews/launch?node='])
      await read(path + node);
    const { conversations } = await read(`/conversations?node=${node}`);
    for (const { name } of conversations)
      await read(`/transcript?name=${encodeURIComponent(name)}`);
  }
  // Their links are new each time.
  for (const { nodeId, url } of await stack.client.previews(id)) {
    const page = await fetch(new URL(url, stack.url));
    const text = await page.text();
    const sha256 = createHash('sha256').update(text).digest('hex');
    // The root's page is drawn when it is asked for. The others are stored files.
    answers[`preview ${nodeId}`] = { status: page.status, ...(nodeId !== 'root' && { sha256 }) };
  }
  return answers;
}
