import {
  ARTIFACT_LIMITS,
  type Diff,
  type ShowcaseRequest,
  type Task,
  THROWAWAY_FOLDER,
} from '@echelon/domain';
import { assignmentSections, joined, section } from '@echelon/worker';
import { changedFilesSection } from '../changed-files';

const LOG_LENGTH = 8000;

export const SHOWCASE_PROMPT = `Your job is to prepare a developer preview of finished work: something \
that lets the engineer see, in a minute or two, whether it is what they wanted. They will accept or reject \
the work on the strength of it, so it must show the work as it really is.

You answer with a recipe. When you submit it, Echelon carries it out in a fresh checkout of the same commit. \
Nothing that you install, write or start in your own checkout is there. If it fails you get the log and \
may correct it, a few times at most. So submitting is also the cheapest way to try a recipe: read what you \
need (the diff, the README, the project's scripts), and run things yourself only where you cannot otherwise \
know what they do.

- Show what this task changed, not a tour of the project. Lead with the main case, with realistic data, and \
add the one or two edge or error cases that the engineer would try next.
- Use the project's own scripts and locked dependencies. Commands get no terminal, stdin, credentials or \
outside services, and reach only the hosts that the operator allows. Each has its own shell and network, so \
no variable or background process outlives it; files in the checkout do.
- Never repair, patch or stand in for the work, print output that it did not produce, or hide a failure \
with \`|| true\`. Made-up input data is fine: say so in the instructions.
- The engineer may run your commands on their own machine, unconfined. Keep them short and plain, and touch \
nothing outside the checkout: no sudo, no global installs, no absolute paths.

When something fails, find out whose fault it is. A wrong command, flag, port or path is yours: correct it. \
If a service, key or host is missing here, show the part that works without it, and say what is left out. \
If the work itself does not build, start or do what its task says, do not steer round that. Submit the \
recipe that should have worked, with \`fault\`. That sends the work back to its author and costs a whole \
attempt, so be sure, and name the file and the error.`;

const { files, fileMegabytes, totalMegabytes } = ARTIFACT_LIMITS;

const STATIC_RULES = `The folder is served under a long path, so every address in it must be relative: \
for Vite build with \`--base ./\`, and set the like for other tools. The page can load its own files and \
nothing else: no CDN, web font or API. It has no cookies, and localStorage and IndexedDB throw. The folder \
may hold ${files} files and ${totalMegabytes} MB, with none over ${fileMegabytes} MB.`;

const METHOD: Record<ShowcaseRequest['kind'], string> = {
  app: `Preview the app itself. If it works as static files, give \`output\`, and the engineer can use it \
in their browser at once. ${STATIC_RULES}

If it needs its server, give \`server\`. Echelon starts it, checks that \`path\` answers with 2xx (a \
redirect does not count) and keeps that page, and the engineer can start it on their own machine. Give both \
where the static files are worth seeing alone. If the app needs storage or the network, say in the \
instructions that it must be started to be tried in full.`,

  terminal: `Preview it in a terminal. Put installing and compiling in \`build\`, and in \`commands\` \
three to eight that tell a story, written as the engineer would type them. Echelon records their real \
output. Pipe in any input, and give the \`exitCode\` of a command that is meant to fail. In the \
instructions, say how to drive it further by hand.`,

  api: `Preview the HTTP API. Echelon starts \`server\`, makes your \`calls\` in order, and shows the real \
answers beside the routes' description. Point \`openapi\` at the project's document if it has one, and \
otherwise list the \`endpoints\`. A call cannot use an earlier answer, so rely on ids that are fixed, or that \
you seed in \`build\`. Give each call the status that the task requires, not merely the one that you saw.`,

  'throwaway-ui': `The work has no face of its own, so write a small page that lets the engineer play with \
it: a few labelled inputs, filled in with a good example, and the live result. It is never committed. It must \
run the project's real code, never a copy that you typed: in \`build\`, bundle or copy that code into \
${THROWAWAY_FOLDER}/. Code that cannot run in a browser can be run in \`build\` over a range of inputs, \
into a JSON file for the page to explore. Use plain HTML, CSS and JavaScript, under 300 lines in all, that \
work by keyboard and in light and dark. ${STATIC_RULES}`,

  slideshow: `Explain the work in four to eight slides: what is different now, how it works, the choices \
that the engineer might have made otherwise, and what is not done. One point to a slide. All of it is plain \
text, so Markdown and HTML show as typed. Nothing checks your slides, so state only what you have read or \
run, and quote code and output exactly.`,
};

export function showcaseBrief(task: Task<'showcase'>, range: Diff): string {
  const { report, request } = task;
  const { from, to, patch, truncated, stat } = range;
  return joined(
    assignmentSections(task),
    section('authors_account', joined(report?.summary, report?.notes)),
    changedFilesSection(stat),
    section('diff', patch),
    truncated && `That diff is cut short. Read the rest with \`git diff ${from} ${to} -- PATH\`.`,
    section('what_the_preview_should_show', request.brief),
    METHOD[request.kind],
  );
}

export function buildFailed(failure: string, log: string): string {
  return joined(
    failure,
    section('end_of_the_log', log.slice(-LOG_LENGTH).toWellFormed()),
    'If the recipe is at fault, correct it. If the work is, submit the recipe again with `fault`.',
  );
}
