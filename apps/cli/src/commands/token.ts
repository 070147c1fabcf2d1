import type { Scope, TokenView } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { print, printJson, printResult, tell } from '../view/output';
import { localTime } from '../view/run-table';
import { table } from '../view/table';
import { oneLine, paintFor } from '../view/text';
import { query, type QueryFlags } from './query';

export async function create(
  name: string,
  flags: QueryFlags & { scope: Scope },
): Promise<ExitCode> {
  const { scope } = flags;
  const { answer: created } = await query(flags, ({ access }) =>
    access.createToken({ name, scope }),
  );
  printResult(flags, created, oneLine(created.token));
  tell(`That is the token "${name}", with the scope ${scope}. It cannot be shown again.`);
  return EXIT.ok;
}

export async function list(flags: QueryFlags): Promise<ExitCode> {
  const { answer: tokens } = await query(flags, ({ access }) => access.tokens());
  if (flags.json) printJson({ tokens });
  else if (tokens.length > 0) print(tableOf(tokens));
  else tell('There are no named tokens. Make one with `echelon token create NAME`.');
  return EXIT.ok;
}

export async function revoke(name: string, flags: QueryFlags): Promise<ExitCode> {
  await query(flags, ({ access }) => access.revokeToken(name));
  print(`Revoked "${name}". Its runs go on.`);
  return EXIT.ok;
}

function tableOf(tokens: TokenView[]): string {
  const deed = (at: string | null, by: string | null): string =>
    at === null ? '' : `${localTime(new Date(at))} by ${by}`;
  const rows = tokens.map(({ name, scope, createdAt, createdBy, revokedAt, revokedBy }) => [
    name,
    scope,
    deed(createdAt, createdBy),
    deed(revokedAt, revokedBy),
  ]);
  return table(['NAME', 'SCOPE', 'CREATED', 'REVOKED'], rows, paintFor(process.stdout)).join('\n');
}
