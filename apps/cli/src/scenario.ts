import { loadScenario, type Scenario, ScenarioError } from '@echelon/mock-model';
import { SetupError } from '@echelon/settings';

export function readScenario(path: string): Promise<Scenario> {
  return loadScenario(path).catch((error: unknown) => {
    throw error instanceof ScenarioError ? new SetupError(error.message) : error;
  });
}
