import type { Scratch } from './scratch';

/** They name certificate files or folders, which have to stay readable. */
export const CERTIFICATE_VARIABLES = words(`
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS CURL_CA_BUNDLE REQUESTS_CA_BUNDLE PIP_CERT
  GIT_SSL_CAINFO CARGO_HTTP_CAINFO AWS_CA_BUNDLE DENO_CERT NIX_SSL_CERT_FILE HTTPLIB2_CA_CERTS
  GRPC_DEFAULT_SSL_ROOTS_FILE_PATH`);

export const PROXY_VARIABLES = words(`
  HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy`);

/** Exact names, since a prefix such as CARGO_ or npm_config_ also covers tokens. */
const KEPT = new Set([
  ...CERTIFICATE_VARIABLES,
  ...PROXY_VARIABLES,
  ...words(`
    USER LOGNAME LANG LANGUAGE TZ LOCALE_ARCHIVE
    CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR
    PYENV_VERSION RBENV_VERSION NODENV_VERSION RUSTUP_TOOLCHAIN RUSTUP_AUTO_INSTALL RUST_BACKTRACE
    GOFLAGS GOPROXY GOSUMDB GOTOOLCHAIN CGO_ENABLED
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PIP_INDEX_URL PIP_FIND_LINKS UV_INDEX_URL
    PIP_DISABLE_PIP_VERSION_CHECK NPM_CONFIG_REGISTRY npm_config_registry COREPACK_NPM_REGISTRY`),
]);

const URL_WITH_CREDENTIALS = /(:\/\/[^/\s]*|:[^/\s]+)@/;

/** An allow-list: a variable that is not named here never reaches a command. */
export function commandEnvironment(
  host: NodeJS.ProcessEnv,
  toolchains: Record<string, string>,
  scratch: Scratch,
): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [name, value] of Object.entries(host)) {
    const allowed = KEPT.has(name) || /^LC_[A-Z]+$/.test(name);
    if (allowed && value !== undefined && !URL_WITH_CREDENTIALS.test(value)) kept[name] = value;
  }
  return {
    ...kept,
    ...toolchains,
    HOME: scratch.home,
    TMPDIR: scratch.tmp,
    CI: 'true',
    TERM: 'dumb',
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
  };
}

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}
