import { readFileSync } from 'node:fs';
import { type Config, configSchema, messageOf, problemsOf } from '@echelon/domain';
import { SetupError } from './setup-error';
import { parseYaml } from './yaml';

/** Reads the operator's YAML or JSON config. With no path, the defaults. */
export function readConfig(path: string | null): Config {
  const result = configSchema.safeParse(path === null ? {} : (readYaml(path) ?? {}));
  if (result.success) return result.data;

  const problems = problemsOf(result.error).map((problem) => `  ${problem}`);
  throw new SetupError(`The config file ${path} is not valid. Fix these:\n${problems.join('\n')}`);
}

function readYaml(path: string): unknown {
  try {
    return parseYaml(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new SetupError(
      `Cannot read the config file ${path}. Fix it, or point ECHELON_CONFIG at another.\n` +
        messageOf(error),
    );
  }
}
