import type { ShowcaseRequest } from '@echelon/domain';
import { reject } from '../api/errors';
import type { CreateParams } from '../api/params';
import { errorsIn } from './history';
import { type Node, titleOf } from './tree';

const PAGE = '<!doctype html><title>Preview</title><h1>A made-up preview</h1>';
const SERVER = `node -e "require('http').createServer((_, out) => out.end('ok')).listen(process.env.PORT, 'localhost')"`;

/** They build in any repository. */
const STOCK: Record<ShowcaseRequest['kind'], object> = {
  app: { build: [`mkdir made-up && echo '${PAGE}' > made-up/index.html`], output: 'made-up' },
  terminal: { commands: [{ command: 'git show --stat --format=%s' }] },
  api: {
    server: { start: SERVER, port: 4020 },
    calls: [{ note: 'It answers', method: 'GET', path: '/', status: 200 }],
  },
  'throwaway-ui': { files: [{ path: 'index.html', content: PAGE }] },
  slideshow: { slides: [{ title: 'The work is done' }] },
};

/** Each answer that the product has turned down moves on to the next recipe. The last one repeats. */
export function recipeOf(node: Node, { messages }: CreateParams): Record<string, unknown> {
  const { kind, recipes = [STOCK[kind]] } =
    node.script.showcase ?? reject(`The scenario has no showcase for "${node.id}". Give it one.`);
  const refusals = errorsIn(messages).filter((text) => text.includes('was not accepted')).length;
  return {
    title: `Preview: ${titleOf(node)}`.slice(0, 100),
    instructions: 'Look it over.',
    ...recipes[Math.min(refusals, recipes.length - 1)],
  };
}
