import { isOwnVariable } from '@echelon/domain';

/** They would point git at the person's own repository, as they do inside a hook, or let it push. */
const REPOSITORY_VARIABLES =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)|(GITHUB|GH)_TOKEN)$/;

/** The person's environment, without what opens Echelon or leads back to their repository. */
export function previewEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !REPOSITORY_VARIABLES.test(name) && !isOwnVariable(name),
    ),
  );
}
