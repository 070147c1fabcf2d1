// A running hash of a conversation, which thinking signatures are bound to. Each block is hashed
// once, onto the hash before it, so a request costs time in proportion to its size.
import { canonicalJson, hashOf } from '../hash';
import { reject } from './errors';
import { canReadThinking } from './models';
import type { Block, ToolDefinition } from './params';

const NOT_CONTENT = new Set(['cache_control', 'caller']);
const NO_BLOCK = 'first';

export class Chain {
  /** Of everything so far but thinking blocks and cache markers. */
  hash = '';
  private lastSeal: string | undefined;

  constructor(private readonly model: string) {}

  /** Returns the size of the block, in characters. */
  add(section: string, block: Block | ToolDefinition): number {
    const json = canonicalJson(contentOf(block));
    this.hash = hashOf(this.hash, section, json);
    return json.length;
  }

  /** A signature holds all that is needed to check it, so it outlives the mock that made it. */
  sign(thinking: string): string {
    const claims = [this.model, this.hash, this.lastSeal ?? NO_BLOCK];
    this.lastSeal = sealOf(thinking, claims);
    return Buffer.from([...claims, this.lastSeal].join('\n')).toString('base64');
  }

  /** Returns false for a block that this model cannot read, which is dropped unchecked. */
  verify(thinking: string, signature: string, path: string): boolean {
    const claims = Buffer.from(signature, 'base64').toString().split('\n');
    const seal = claims.pop();
    if (seal !== sealOf(thinking, claims)) {
      reject(`${path}: Invalid \`signature\` in \`thinking\` block`);
    }

    const [writer = '', prefix, previous] = claims;
    const sentBefore = this.lastSeal;
    this.lastSeal = seal;
    if (!canReadThinking(this.model, writer)) return false;

    const bound = `${path}: this \`thinking\` block is bound to a different conversation`;
    if (prefix !== this.hash) reject(`${bound}: the system, tools or earlier messages changed`);
    if (sentBefore !== undefined && previous !== sentBefore) {
      reject(`${bound}: the thinking blocks sent must be one unbroken run`);
    }
    return true;
  }
}

const sealOf = (thinking: string, claims: string[]): string =>
  hashOf('echelon-mock-model', thinking, ...claims);

function contentOf(block: Block | ToolDefinition): object {
  const fields = Object.entries(block).filter(
    ([key, value]) => value !== null && !NOT_CONTENT.has(key),
  );
  return {
    ...Object.fromEntries(fields),
    ...(block.type === 'tool_result' && { content: block.content.map(contentOf) }),
  };
}
