import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { checkPriority, messageOf, type Priority, priorityListSchema } from '@echelon/domain';
import { parseYaml, SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { cleanText } from '../given-text';
import { priorityLines } from '../view/board';
import { print, printJson, tell } from '../view/output';
import { query, type QueryFlags } from './query';

export function show(flags: QueryFlags): Promise<ExitCode> {
  return changeAndPrint(flags, null);
}

export async function set(file: string | undefined, flags: QueryFlags): Promise<ExitCode> {
  const given = await read(file ?? '-');
  const list = checked(Array.isArray(given) ? { priorities: given } : given);
  return changeAndPrint(flags, () => list);
}

export function add(
  id: string,
  description: string,
  { criteria, rank, ...flags }: QueryFlags & { criteria?: string[]; rank?: number },
): Promise<ExitCode> {
  return changeAndPrint(flags, (list) =>
    checked({ priorities: placed(list, { id, description, criteria }, rank ?? list.length + 1) }),
  );
}

export function move(id: string, rank: number, flags: QueryFlags): Promise<ExitCode> {
  return changeAndPrint(flags, (list) => {
    const rest = without(list, id);
    return list.filter((each) => each.id === id).flatMap((moved) => placed(rest, moved, rank));
  });
}

export function remove(id: string, flags: QueryFlags): Promise<ExitCode> {
  return changeAndPrint(flags, (list) => without(list, id));
}

async function changeAndPrint(
  flags: QueryFlags,
  change: ((list: Priority[]) => Priority[]) | null,
): Promise<ExitCode> {
  const { answer: priorities, hint } = await query(flags, async ({ board }) => {
    const present = await board.priorities();
    return change ? board.setPriorities(change(present)) : present;
  });

  if (flags.json) printJson({ priorities });
  else if (priorities.length > 0) print(priorityLines(priorities));
  else
    tell(`There are no priorities. Add one with: ${hint('priorities', 'add', 'ID', 'What it is')}`);
  return EXIT.ok;
}

function placed(list: Priority[], priority: Priority, rank: number): Priority[] {
  if (rank <= list.length + 1) return list.toSpliced(rank - 1, 0, priority);
  throw new SetupError(`There is no place ${rank}. Give a rank from 1 to ${list.length + 1}.`);
}

function without(list: Priority[], id: string): Priority[] {
  const unknown = checkPriority(id, list);
  if (unknown) throw new SetupError(unknown.message);
  return list.filter((each) => each.id !== id);
}

async function read(file: string): Promise<unknown> {
  if (file === '-' && process.stdin.isTTY) {
    throw new SetupError('Name a YAML or JSON file, or send one to standard input.');
  }
  try {
    return parseYaml(cleanText(await (file === '-' ? buffer(process.stdin) : readFile(file))));
  } catch (error) {
    throw new SetupError(`Cannot read the priorities: ${messageOf(error)}`);
  }
}

function checked(document: unknown): Priority[] {
  if (document === undefined || document === null) {
    throw new SetupError('The input is empty, so nothing was changed. To clear the list, give [].');
  }
  const parsed = priorityListSchema.safeParse(document);
  if (parsed.success) return parsed.data.priorities;
  const problems = parsed.error.issues.map(({ path: [, index, ...field], message }) => {
    const where = typeof index === 'number' ? [`priority ${index + 1}`, ...field] : ['the list'];
    return `  ${where.join(', ')}: ${message}`;
  });
  throw new SetupError(`Nothing was changed. Fix these:\n${problems.join('\n')}`);
}
