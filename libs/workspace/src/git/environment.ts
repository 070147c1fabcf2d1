import { Git } from './git';

export const AUTHOR = { name: 'Echelon', email: 'echelon@localhost' };

/** Git for Echelon's own folders. It knows nothing of this machine's user or settings. */
export function isolatedGit(): Git {
  return restrained({
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_ATTR_NOSYSTEM: '1',
  });
}

const OPERATOR_GIT_VARIABLES = /^GIT_(SSH|SSL_|PROXY_|EXEC_PATH|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))/;

/**
 * Git with the operator's settings, which hold their ignore rules, proxies and credentials.
 * Variables that would point it at another repository or index are left behind, and Echelon's own.
 */
export function operatorGit(): Git {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(GIT|ECHELON)_/.test(name) || OPERATOR_GIT_VARIABLES.test(name),
  );
  return restrained({ ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0' });
}

/** No hooks, prompts, network or upkeep, and history as it really is. */
function restrained(env: NodeJS.ProcessEnv): Git {
  return new Git({
    env: {
      ...env,
      LC_ALL: 'C',
      GIT_TERMINAL_PROMPT: '0',
      GIT_ASKPASS: '',
      SSH_ASKPASS_REQUIRE: 'never',
      GCM_INTERACTIVE: 'never',
      GIT_ALLOW_PROTOCOL: '',
      GIT_NO_LAZY_FETCH: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_AUTHOR_NAME: AUTHOR.name,
      GIT_AUTHOR_EMAIL: AUTHOR.email,
      GIT_COMMITTER_NAME: AUTHOR.name,
      GIT_COMMITTER_EMAIL: AUTHOR.email,
    },
  }).withConfig([
    ['core.hooksPath', '/dev/null'],
    ['core.fsmonitor', 'false'],
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
  ]);
}
