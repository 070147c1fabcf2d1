import type { Client } from '@echelon/client';
import type { Scope, TokenView } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { print, printJson, tell } from '../view/output';
import { localTime } from '../view/run-table';
import { oneLine } from '../view/text';

interface Flags {
  dataDir?: string;
  json?: boolean;
}

export async function create(name: string, flags: Flags & { scope: Scope }): Promise<ExitCode> {
  const { scope } = flags;
  const created = await ask(flags, (access) => access.createToken({ name, scope }));
  if (flags.json) printJson(created);
  else print(oneLine(created.token));
  tell(`That is the token "${name}", with the scope ${scope}. It cannot be shown again.`);
  return EXIT.ok;
}

export async function list(flags: Flags): Promise<ExitCode> {
  const tokens = await ask(flags, (access) => access.tokens());
  if (flags.json) printJson({ tokens });
  else if (tokens.length > 0) print(tableOf(tokens));
  else tell('There are no named tokens. Make one with `echelon token create NAME`.');
  return EXIT.ok;
}

export async function revoke(name: string, flags: Flags): Promise<ExitCode> {
  await ask(flags, (access) => access.revokeToken(name));
  print(`Revoked "${name}". Its runs go on.`);
  return EXIT.ok;
}

async function ask<T>(flags: Flags, request: (access: Client['access']) => Promise<T>): Promise<T> {
  const signal = interruption();
  const { client } = await connect(flags.dataDir, signal);
  return unlessAborted(signal, request(client.access));
}

function tableOf(tokens: TokenView[]): string {
  const deed = (at: string | null, by: string | null): string =>
    at === null ? '' : `${localTime(new Date(at))} by ${by}`;
  const heading = ['NAME', 'SCOPE', 'CREATED', 'REVOKED'];
  const rows = [
    heading,
    ...tokens.map(({ name, scope, createdAt, createdBy, revokedAt, revokedBy }) =>
      [name, scope, deed(createdAt, createdBy), deed(revokedAt, revokedBy)].map(oneLine),
    ),
  ];
  const widths = heading.map((_, column) =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0)),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
