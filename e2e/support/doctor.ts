/** Runs `echelon doctor --json`. `faults` holds each check that is not ok, as "status: message". */
export async function examined(echelon, args = [], env = {}) {
  const { stdout, stderr, exitCode } = await echelon(['doctor', '--json', ...args], env);
  const report = JSON.parse(stdout);
  const faults = Object.fromEntries(
    report.checks
      .filter(({ status }) => status !== 'ok')
      .map(({ check, status, message }) => [check, `${status}: ${message}`]),
  );
  return { ...report, faults, stdout, stderr, exitCode };
}
