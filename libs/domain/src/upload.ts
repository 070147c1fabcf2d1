// A repository that the gateway cannot read is sent to it: first its commits, then a run that names one.
import * as z from 'zod';

export const PACK_TYPE = 'application/x-git-packed-objects';
export const UPLOAD_TIMEOUT_MS = 60 * 60_000;
export const MAX_COMMITS_ASKED = 1000;

export const commitIdSchema = z
  .string()
  .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'Give a full commit id, in lower case');

export const storedBasesSchema = z.object({
  bases: z.array(z.object({ commit: z.string(), shallow: z.array(z.string()) })),
  maxBytes: z.number().describe('The most that one commit may take, packed.'),
});
export type StoredBases = z.infer<typeof storedBasesSchema>;

export interface PackOutline {
  commit: string;
  /** The commits whose parents are left out. */
  shallow: string[];
  /** A stored base. What it holds is left out. */
  have?: string;
}

export const uploadSchema = z.strictObject({
  base: commitIdSchema
    .nullable()
    .describe('It has been sent to /v1/bases. Null for a repository with no commits.'),
  format: z.enum(['sha1', 'sha256']).default('sha1'),
  remote: z.string().max(4096).optional().describe('Its https or ssh address, for a pull request.'),
  notices: z.array(z.string().max(10_000)).max(50).default([]),
  files: z
    .array(z.strictObject({ path: z.string(), base64: z.base64(), isExecutable: z.boolean() }))
    .default([])
    .describe('Those that `bring.files` asks for. Any other is dropped.'),
});
export type Upload = z.infer<typeof uploadSchema>;

/** The `repo` of a run that named none, on a gateway that keeps no folder for it. */
export const NEW_REPOSITORY = 'a new repository';
