// On Linux a command has a network of its own, so its services have to start inside its sandbox.
import type { ProjectService } from '@echelon/domain';
import { after, exportsOf, quote } from '../sandbox/shell';

export const START_SERVICES = 'start_services';

const START_ONE = `
_echelon_service() {
  local name=$1 start=$2 ready=$3 until=$((SECONDS + $4)) dir=$TMPDIR/services/$1 pid
  [ -d "$dir" ] && return
  mkdir -p "$dir"
  SERVICE_DIR=$dir bash -ec "$start" </dev/null &>"$dir.log" &
  pid=$!
  disown
  until SERVICE_DIR=$dir bash -ec "$ready" &>"$dir.ready"; do
    if ! kill -0 $pid 2>/dev/null; then
      echo "The service $name ended before it was ready:"
    elif ((SECONDS > until)); then
      echo "The service $name was not ready after $4 seconds:"
    else
      sleep 0.1
      continue
    fi
    tail -qn 30 "$dir.log" "$dir.ready"
    return 1
  done
}`;

/**
 * A script in which the command can call `start_services [NAME...]`, with those in `started`
 * already running.
 */
export function withServices(
  services: ProjectService[],
  started: string[],
  command: string,
): string {
  if (services.length === 0) return command;
  const names = services.map(({ name }) => name);
  const cases = services.map(({ name, start, ready, readySeconds, variables }) => {
    const call = `_echelon_service ${[name, start, ready].map(quote).join(' ')} ${readySeconds}`;
    return `${quote(name)}) ${[...exportsOf(variables), call].join('; ')} || return;;`;
  });
  const lines = [
    START_ONE,
    `${START_SERVICES}() {`,
    `local name; (($#)) || set -- ${names.map(quote).join(' ')}`,
    'for name; do case $name in',
    ...cases,
    `*) echo "There is no service $name. Use:" ${quote(names.join(', '))}; return 1;;`,
    'esac; done; }',
    ...(started.length > 0 ? [`${START_SERVICES} ${started.map(quote).join(' ')} || exit`] : []),
  ];
  return after(lines, command);
}
