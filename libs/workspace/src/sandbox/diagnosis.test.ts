import { expect, it } from '@jest/globals';
import { explain, RESTRICTIONS, type Machine } from './diagnosis';

const desktop: Machine = {
  platform: 'linux',
  isRoot: false,
  inContainer: false,
  install: 'dnf install -y',
};
const refused = { failure: 'bwrap: setting up uid map: Permission denied' };
const [appArmor] = RESTRICTIONS;

it.each([
  { symptom: { missing: ['socat'] }, machine: {}, fix: '`sudo dnf install -y bubblewrap socat' },
  { symptom: { missing: ['bwrap'] }, machine: { isRoot: true }, fix: '`dnf install -y bubblewrap' },
  {
    symptom: refused,
    machine: { restriction: appArmor },
    fix: '`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`',
  },
  {
    symptom: refused,
    machine: { restriction: appArmor },
    fix: 'apparmor_restrict_unprivileged_userns=0 | sudo tee /etc/sysctl.d/',
  },
  {
    symptom: { missing: ['socat'] },
    machine: { install: 'apt-get install -y' },
    fix: '`sudo apt-get update && sudo apt-get install -y bubblewrap',
  },
  { symptom: refused, machine: { inContainer: true }, fix: '`docker run --security-opt' },
  {
    symptom: refused,
    machine: { inContainer: true, restriction: appArmor },
    fix: 'On its host, also run `sudo sysctl -w kernel.apparmor',
  },
  { symptom: { failure: 'no space' }, machine: { inContainer: true }, fix: 'no space. To run' },
])('advises $fix', ({ symptom, machine, fix }) => {
  const advice = explain(symptom, { ...desktop, ...machine });

  expect(advice).toContain(fix);
  expect(advice).toContain('ECHELON_SANDBOX=off');
});
