import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import which from 'which';

export type Symptom = { missing: string[] } | { failure: string };

/** What decides the fix. */
export interface Machine {
  platform: NodeJS.Platform;
  isRoot: boolean;
  inContainer: boolean;
  /** How its package manager installs. */
  install: string;
  /** The first kernel setting that withholds user namespaces. */
  restriction?: Restriction;
}

interface Restriction {
  setting: string;
  blocking: string;
  allowing: string;
  cause: string;
}

const INSTALL_COMMANDS = [
  'apt-get install -y',
  'dnf install -y',
  'pacman -S --noconfirm',
  'zypper install -y',
  'apk add',
] as const;

export const RESTRICTIONS: Restriction[] = [
  {
    setting: 'kernel.apparmor_restrict_unprivileged_userns',
    blocking: '1',
    allowing: '0',
    cause: 'AppArmor restricts user namespaces, as it does by default on Ubuntu',
  },
  {
    setting: 'kernel.unprivileged_userns_clone',
    blocking: '0',
    allowing: '1',
    cause: 'the kernel allows user namespaces only to root',
  },
  {
    setting: 'user.max_user_namespaces',
    blocking: '0',
    allowing: '15000',
    cause: 'the kernel has user namespaces turned off',
  },
];

const NAMESPACE_FAILURE = /bwrap|seccomp|namespace|not permitted|permission denied/i;

export async function missingPrograms(): Promise<string[]> {
  const needed = process.platform === 'linux' ? ['bwrap', 'socat', 'bash', 'which'] : [];
  const found = await Promise.all(needed.map(onPath));
  return needed.filter((_, index) => !found[index]);
}

/** The shell line that installs what the sandbox lacks. Null if it lacks no program. */
export async function sandboxInstall(): Promise<string | null> {
  const missing = await missingPrograms();
  return missing.length === 0 ? null : installLine(packagesFor(missing), await inspectMachine());
}

export async function gitInstall(): Promise<string> {
  if (process.platform === 'darwin') return 'xcode-select --install';
  return installLine(['git'], await inspectMachine());
}

export async function diagnose(symptom: Symptom): Promise<string> {
  return explain(symptom, await inspectMachine());
}

export function explain(symptom: Symptom, machine: Machine): string {
  return (
    `The sandbox does not work: ${causeAndFix(symptom, machine)} ` +
    'To run commands unconfined instead, set ECHELON_SANDBOX=off.'
  );
}

function causeAndFix(symptom: Symptom, machine: Machine): string {
  const sudo = machine.isRoot ? '' : 'sudo ';
  if ('missing' in symptom) {
    const names = symptom.missing.join(' and ');
    return `${names} cannot be found. Run \`${installLine(packagesFor(symptom.missing), machine)}\`.`;
  }

  const failure = symptom.failure.replace(/\.$/, '');
  if (machine.platform !== 'linux' || !NAMESPACE_FAILURE.test(failure)) return `${failure}.`;
  if (machine.inContainer) return containerFix(failure, machine);
  if (!machine.restriction) return `${failure}. It needs a kernel that allows user namespaces.`;
  const { cause, setting, allowing } = machine.restriction;
  return (
    `${cause} (${failure}). Run \`${sudo}sysctl -w ${setting}=${allowing}\`, which holds for ` +
    'every program on this machine. To keep it after a restart, also run ' +
    `\`echo ${setting}=${allowing} | ${sudo}tee /etc/sysctl.d/60-echelon.conf\`.`
  );
}

function containerFix(failure: string, { restriction }: Machine): string {
  // The kernel is the host's, and no option of a container lifts its settings.
  const onHost = restriction
    ? ` On its host, also run \`sudo sysctl -w ${restriction.setting}=${restriction.allowing}\`.`
    : '';
  return (
    `this container does not allow user namespaces (${failure}). Start it with \`docker run ` +
    '--security-opt seccomp=deploy/seccomp.json --security-opt apparmor=unconfined ' +
    `--security-opt systempaths=unconfined\`, with that file from Echelon's repository.${onHost}`
  );
}

function packagesFor(missing: string[]): string[] {
  const basics = missing.filter((name) => name === 'bash' || name === 'which');
  return ['bubblewrap', 'socat', 'ripgrep', ...basics];
}

function installLine(packages: string[], { install, isRoot }: Machine): string {
  // A new machine or image has no package lists yet.
  const refresh = install.startsWith('apt-get') ? ['apt-get update'] : [];
  return [...refresh, `${install} ${packages.join(' ')}`]
    .map((command) => (isRoot ? command : `sudo ${command}`))
    .join(' && ');
}

async function inspectMachine(): Promise<Machine> {
  const managers = await Promise.all(
    INSTALL_COMMANDS.map((command) => onPath(command.replace(/ .*/, ''))),
  );
  const values = await Promise.all(
    RESTRICTIONS.map(({ setting }) =>
      readFile(`/proc/sys/${setting.replace('.', '/')}`, 'utf8').catch(() => ''),
    ),
  );
  return {
    platform: process.platform,
    isRoot: process.getuid?.() === 0,
    inContainer:
      ['/.dockerenv', '/run/.containerenv'].some((mark) => existsSync(mark)) ||
      process.env.KUBERNETES_SERVICE_HOST !== undefined,
    install: INSTALL_COMMANDS[managers.indexOf(true)] ?? INSTALL_COMMANDS[0],
    restriction: RESTRICTIONS.find(({ blocking }, index) => values[index]?.trim() === blocking),
  };
}

async function onPath(program: string): Promise<boolean> {
  return (await which(program, { nothrow: true })) !== null;
}
