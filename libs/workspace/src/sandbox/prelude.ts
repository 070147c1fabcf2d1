import { hostAndPort, type Mirrors } from '@echelon/domain';
import { exportsOf, quote } from './shell';

const MIRROR_VARIABLES: Record<keyof Mirrors, string[]> = {
  npm: [
    ...['npm_config_registry', 'NPM_CONFIG_REGISTRY', 'pnpm_config_registry'],
    ...['YARN_REGISTRY', 'YARN_NPM_REGISTRY_SERVER', 'COREPACK_NPM_REGISTRY'],
  ],
  pypi: ['PIP_INDEX_URL', 'UV_DEFAULT_INDEX'],
};

const LOOPBACK = 'localhost,127.0.0.1,::1';

/**
 * The lines that run before a command, already confined. Variables are set here and not in the
 * environment, where one such as BASH_ENV would act on the shell that starts the sandbox.
 */
export function prelude(options: {
  mirrors: Mirrors;
  hasPrivateNetwork: boolean;
  home?: string;
  variables?: Record<string, string>;
}): string[] {
  const { mirrors, hasPrivateNetwork, home, variables = {} } = options;
  const urls = Object.values(mirrors).flatMap((url) => url ?? []);
  return [
    ...(hasPrivateNetwork ? routesTo(urls) : []),
    ...(home ? [`cp ~/.tool-versions ${quote(home)} 2>/dev/null`] : []),
    ...exportsOf({ ...mirrorVariables(mirrors), ...variables, ...(home && { HOME: home }) }),
    // Where setup can install a program that the worker lacks.
    ...(home ? ['export PATH=$HOME/.local/bin:$PATH'] : []),
  ];
}

function mirrorVariables(mirrors: Mirrors): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const kind of ['npm', 'pypi'] as const) {
    const url = mirrors[kind]?.replace(/\/+$/, '');
    if (url) for (const name of MIRROR_VARIABLES[kind]) variables[name] = url;
  }
  // Without it, pip passes over an index that has no TLS.
  if (mirrors.pypi?.startsWith('http:')) variables.PIP_TRUSTED_HOST = new URL(mirrors.pypi).host;
  return variables;
}

/**
 * The runtime tells programs to reach private addresses without its proxy, which from a private
 * network reaches nothing. The loopback has to stay direct, for the command's own servers, so a
 * mirror that lies there gets a relay to the proxy. The allow-list still decides.
 */
function routesTo(urls: string[]): string[] {
  const local = urls.filter((url) => LOOPBACK.split(',').includes(new URL(url).hostname));
  const relays = [...new Set(local.map(hostAndPort))].flatMap((address) => {
    const port = address.replace(/.*:/, '');
    return [
      `(login=\${HTTP_PROXY#*//}; login=\${login%@*}; printf -v login %b "\${login//%/\\\\x}"`,
      `socat TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr ` +
        `"PROXY:127.0.0.1:${address},proxyport=3128,proxyauth=$login" &>/dev/null &)`,
      `for _ in {1..500}; do : 2>/dev/null <>/dev/tcp/127.0.0.1/${port} && break; sleep 0.01; done`,
    ];
  });
  return [...exportsOf({ NO_PROXY: LOOPBACK, no_proxy: LOOPBACK }), ...relays];
}
