import { readFile } from 'node:fs/promises';
import { messageOf } from '@echelon/domain';
import { listProblems } from '../problems';
import { type Scenario, scenarioSchema } from './schema';

export class ScenarioError extends Error {
  override readonly name = 'ScenarioError';
}

export function parseScenario(value: unknown): Scenario {
  return parse(value, 'The scenario');
}

export async function loadScenario(path: string): Promise<Scenario> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new ScenarioError(
      `Cannot read the scenario ${path} (${messageOf(error)}). Give the path of a JSON file.`,
    );
  });

  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new ScenarioError(`The scenario ${path} is not valid JSON: ${messageOf(error)}`);
  }
  return parse(value, `The scenario ${path}`);
}

function parse(value: unknown, subject: string): Scenario {
  const result = scenarioSchema.safeParse(value);
  if (result.success) return result.data;
  throw new ScenarioError(`${subject} is not valid:\n${listProblems(result.error)}`);
}
