import * as z from 'zod';
import { isOwnVariable, variableName } from '../project/variables';
import { unique } from '../text';

const PACKAGE_REGISTRIES = [
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'repo.yarnpkg.com',
  'pypi.org',
  'files.pythonhosted.org',
  'proxy.golang.org',
  'sum.golang.org',
  'index.crates.io',
  'static.crates.io',
  'rubygems.org',
  'index.rubygems.org',
  'repo.maven.apache.org',
  'repo1.maven.org',
];

const EVERY_HOST =
  'That would let commands reach every address, the gateway and the database among them. ' +
  'List the hosts that they need, such as example.com or *.example.com';

/** The sandbox takes any text, and silently never matches the rest. */
const host = z
  .string()
  .refine((entry) => !/^\*(:\d+)?$/.test(entry), { error: EVERY_HOST, abort: true })
  .regex(
    /^(\*\.)?[^\s/*@,.][^\s/*@,]*$/,
    'Give one host, with no scheme or path, such as example.com, *.example.com or example.com:8080',
  );

const mirror = z
  .url({ protocol: /^https?$/, error: 'Give a URL that starts with https://', abort: true })
  .refine((url) => {
    const { username, password } = new URL(url);
    return username + password === '';
  }, 'Every command can read this URL. Take the login out of it')
  .optional();

export const sandboxSchema = z
  .strictObject({
    allowedHosts: z.array(host).default([]),
    defaultHosts: z.boolean().default(true),
    mirrors: z.strictObject({ npm: mirror, pypi: mirror }).default({}),
    allowedVariables: z
      .array(
        variableName.refine(
          (name) => !isOwnVariable(name),
          "That one is Echelon's own, and never reaches a command. Use another name",
        ),
      )
      .default([]),
  })
  .transform(({ defaultHosts, allowedHosts, ...rest }) => ({
    ...rest,
    /** All of them: the defaults, the operator's own, and the mirrors'. */
    allowedHosts: unique([
      ...(defaultHosts ? PACKAGE_REGISTRIES : []),
      ...allowedHosts,
      ...Object.values(rest.mirrors).flatMap((url) => (url ? [hostAndPort(url)] : [])),
    ]),
  }));

export type Mirrors = z.infer<typeof sandboxSchema>['mirrors'];

export function hostAndPort(url: string): string {
  const { hostname, port, protocol } = new URL(url);
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}
