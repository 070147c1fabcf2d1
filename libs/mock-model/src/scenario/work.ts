// The replies that an executor makes before it reports.
import type { ReportOrQuestion } from '@echelon/domain';
import type { Block } from '../api/params';
import type { ScenarioAsk, ScenarioAttempt } from './schema';

export interface Call {
  name: string;
  input: Record<string, unknown>;
}

/** One reply. Its key goes into its calls' ids, which is how a later request shows that it was made. */
export interface Stage {
  key: string;
  calls: Call[];
}

const bash = (command: string): Call => ({ name: 'bash', input: { command } });

export function stagesOf(
  attempt: ScenarioAttempt,
  history: Block[] = [],
  ask?: ScenarioAsk,
): Stage[] {
  const { study = [], scouts = [], turns = [], asks = [] } = attempt;
  const isRead = (path: string): boolean =>
    history.some(
      (block) =>
        block.type === 'tool_use' && block.name === 'read' && block.input.file_path === path,
    );
  const unread = study.filter((path) => !isRead(path));
  const stages = [
    { key: 'study', calls: unread.map((path) => ({ name: 'read', input: { file_path: path } })) },
    {
      key: 'scout',
      calls: scouts.length > 0 ? [{ name: 'scout', input: { questions: scouts } }] : [],
    },
    ...turns.map((command, at) => ({ key: `turn${at}`, calls: [bash(command)] })),
    ask
      ? { key: `ask${asks.indexOf(ask)}`, calls: callsOf(ask) }
      : { key: 'work', calls: callsOf(attempt) },
  ];
  return stages.filter(({ calls }) => calls.length > 0);
}

export function askingOf({
  question: text,
  options = ['yes', 'no'],
  paths = [],
}: ScenarioAsk): ReportOrQuestion {
  return {
    status: 'asking',
    summary: 'Stopped to ask.',
    notes: '',
    question: { text, options, paths },
  };
}

function callsOf({ run = [], write = {} }: ScenarioAttempt): Call[] {
  const edits = Object.entries(write).map(([path, content]) =>
    content === null
      ? bash(`rm -f -- '${path.replaceAll("'", "'\\''")}'`)
      : { name: 'write', input: { file_path: path, content } },
  );
  return [...run.map(bash), ...edits];
}
