import { ROOT, type RunView } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { readNode } from '../lookup';
import { unlessAborted } from '../signals';
import { nodeText } from '../view/node';
import { print, printJson } from '../view/output';
import { bullets, type Page, pageFor, paragraphs, section } from '../view/page';
import { planText } from '../view/plan';
import { openRun, type RunFlags } from './open-run';

export async function show(
  id: string,
  name: string | undefined,
  flags: RunFlags & { version?: number },
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const page = pageFor(process.stdout);

  if (name === undefined && flags.version === undefined) {
    const nodes = await unlessAborted(signal, connection.client.nodes(id));
    if (flags.json) printJson({ run, nodes });
    else print(paragraphs(requestText(run, page), planText(run, nodes, page)));
  } else {
    const reading = readNode(connection.client, run, name ?? ROOT, flags.version);
    const { node, versions } = await unlessAborted(signal, reading);
    if (flags.json) printJson({ node, versions });
    else print(nodeText(node, versions, page));
  }
  return EXIT.ok;
}

function requestText({ prompt, answers, assumptions, criteria }: RunView, page: Page): string {
  return paragraphs(
    section(page, 'Request', prompt),
    bullets(
      page,
      'Answers',
      answers.map(({ question, answer }) => `${question}\n${answer}`),
    ),
    bullets(page, 'Assuming', assumptions),
    bullets(page, 'Done when', criteria),
  );
}
