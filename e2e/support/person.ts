// A person at a shell, with the built command and a mock model.
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { parseScenario, startMockModel } from '@echelon/mock-model';
import { freePort, hasProgram, tempDir, until } from '@echelon/testing';
import { afterAll, afterEach } from '@jest/globals';
import { execa } from 'execa';
import { BIN } from './bin';
import { makeRepository } from './repository';

const modelPort = await freePort();
export const modelUrl = `http://127.0.0.1:${modelPort}`;

export let mock;
const terminals = [];
afterEach(() => {
  for (const terminal of terminals.splice(0)) terminal.kill();
  return mock?.close();
});

export async function script(scenario, options = {}) {
  const parsed = parseScenario({ prompt: 'Do the work.', ...scenario });
  mock = await startMockModel({ scenario: parsed, port: modelPort, ...options });
}

/** Someone with a home, a temporary folder and a repository of their own, and a made-up key. */
export function person(ownEnv = {}) {
  const [home, tmp, repo] = [tempDir(), tempDir(), makeRepository({ 'README.md': 'Hi\n' }).path];
  const usual = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: tmp,
    ANTHROPIC_API_KEY: 'made-up-key',
    ANTHROPIC_BASE_URL: modelUrl,
    ...(!hasProgram('sandbox') && { ECHELON_SANDBOX: 'off' }),
    ...ownEnv,
  };
  const start = (file, args, env = {}, cwd = repo, more = {}) => {
    const options = { cwd, env: { ...usual, ...env }, extendEnv: false, reject: false };
    const child = execa(file, args, { ...options, ...more, all: true });
    let said = '';
    child.all.on('data', (text) => (said += text));
    return Object.assign(child, { says: (what) => until(() => what.exec(said), `${what}`) });
  };
  const echelon = (args, env = {}) => start(process.execPath, [BIN, ...args], env);
  /** Types the line of `output` that holds `words`. */
  const type = (output, words, env = {}, cwd = repo) => {
    const line = output.split('\n').find((one) => one.includes(words));
    return start('sh', ['-c', line.replace(/^[\w ]+: /, '')], env, cwd);
  };
  /** Runs the command on a pseudo-terminal. `on` waits for new output, and then types. */
  const atTerminal = (args, env = {}) => {
    const words = [process.execPath, BIN, ...args].map((word) => `'${word}'`);
    const line = `stty cols 100 rows 40; exec ${words.join(' ')}`;
    const child = start(...onTerminal(line), { TERM: 'xterm', ...env });
    let [raw, readTo] = ['', 0];
    child.stdout.on('data', (text) => (raw += text));
    const text = () => stripVTControlCharacters(raw).replaceAll('\r', '');
    const on = async (what, keys = '') => {
      const found = await until(() => what.exec(text().slice(readTo)), `${what}`, 40_000).catch(
        (cause) => Promise.reject(new Error(`${cause.message}\n${text().slice(-3000)}`)),
      );
      readTo += found.index + found[0].length;
      child.stdin.write(keys);
      return found;
    };
    terminals.push(child);
    return { on, text, raw: () => raw, exitCode: child.then(({ exitCode }) => exitCode) };
  };
  afterAll(() => echelon(['stop']));
  return {
    env: usual,
    home,
    tmp,
    repo,
    dataDir: join(home, '.local/share/echelon'),
    start,
    echelon,
    type,
    atTerminal,
  };
}

/** BSD's `script` has other flags, and cannot read from the socket that Node gives it. */
function onTerminal(line) {
  return process.platform === 'linux'
    ? ['script', ['-qefc', line, '/dev/null']]
    : ['bash', ['-c', 'exec script -qF /dev/null sh -c "$0" < <(cat 2>/dev/null)', line]];
}

export function idIn({ stderr }) {
  return /^Run (\S+)/m.exec(stderr)[1];
}
