/** They would point git at the person's own repository, as they do inside a hook. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;
const ECHELON_SECRETS =
  /^(ECHELON_(TOKEN|SECRET_KEY|GIT_CREDENTIALS|WEBHOOK_.*)|ANTHROPIC_API_KEY|DATABASE_URL|REDIS_URL)$/;

/** The person's environment, without what opens Echelon or leads back to their checkout. */
export function previewEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !REPOSITORY_VARIABLES.test(name) && !ECHELON_SECRETS.test(name),
    ),
  );
}
