import * as z from 'zod';
import { absolutePath } from '../text-schemas';

const host = z
  .string()
  .regex(
    /^([a-z\d][a-z\d.-]*|\[[a-f\d:]+\])(:\d+)?$/,
    'Give a host in lower case, such as git.example.com or git.example.com:8443',
  );

/** Every process reads the config, so it names the files that hold secrets and holds none itself. */
const credentialFilesSchema = z
  .strictObject({
    username: z
      .string()
      .regex(/^\P{Cc}+$/u, 'Give a name on one line')
      .default('git'),
    passwordFile: absolutePath.optional(),
    sshKeyFile: absolutePath.optional(),
    knownHostsFile: absolutePath.optional(),
  })
  .refine(
    ({ passwordFile, sshKeyFile }) => Boolean(passwordFile ?? sshKeyFile),
    'Give passwordFile, for https, or sshKeyFile',
  );
type CredentialFiles = z.infer<typeof credentialFilesSchema>;

export const repositoriesSchema = z.strictObject({
  allowedRoots: z.array(absolutePath).optional(),
  credentials: z.record(host, credentialFilesSchema).default({}),
});

export interface Login {
  username: string;
  password: string;
}

/** Which repositories a gateway may read, and what it logs in with. */
export interface RepositoryAccess {
  /** Null for any path. */
  allowedRoots: string[] | null;
  /** By host, with its port unless that is the usual one. */
  credentials: Map<string, Partial<CredentialFiles> & { login?: Login }>;
}
