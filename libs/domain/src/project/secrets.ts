/** A value that may be neither stored nor shown, and the variable or file that it came from. */
export interface Secret {
  name: string;
  value: string;
}

const CREDENTIAL_NAME = /key|token|secret|pass|pwd|auth|credential|salt|private|pin\b/i;
const URL_PASSWORD = /:\/\/[^/\s:@]*:([^/\s]+)@/;
const LOCAL_ADDRESS = /^(\w+:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?[\w/-]{0,20}$/;
const SWITCH = /^(true|false|enabled|disabled|required|optional|default|undefined)$/i;

/**
 * The secrets in one value. Each line counts by itself, since output is often cut or searched by
 * line, and so does the password in a URL.
 */
export function secretsIn(name: string, value: string): Secret[] {
  return value.split(/[\r\n]+/).flatMap((untrimmed) => {
    const line = untrimmed.trim();
    const password = URL_PASSWORD.exec(line)?.[1] ?? '';
    return [
      ...(isTrivial(line, CREDENTIAL_NAME.test(name)) ? [] : [{ name, value: line }]),
      ...(isTrivial(password, true) ? [] : [{ name, value: password }]),
    ];
  });
}

/** Masking such a value would garble ordinary output, and hide nothing that is hard to guess. */
function isTrivial(value: string, isCredential: boolean): boolean {
  if (SWITCH.test(value) || LOCAL_ADDRESS.test(value) || /^["']?-----.*-----["']?$/.test(value))
    return true;
  if (isCredential) return value.length < 6;
  return value.length < 8 || /^([a-z]{1,12}|[\d.]{1,12})$/i.test(value);
}

/** Finds and hides secrets, as they are and as JSON, a URL or base64 would spell them. */
export class Mask {
  /** A text that is masked in pieces needs this many characters of lookahead. */
  readonly reach: number;
  private readonly names = new Map<string, string>();
  private readonly pattern: RegExp | null;

  constructor(secrets: Secret[]) {
    for (const { name, value } of secrets) {
      for (const spelling of spellingsOf(value)) this.names.set(spelling, name);
    }
    // Longest first, so that one secret inside another does not leave the rest in clear.
    const spellings = [...this.names.keys()].sort((a, b) => b.length - a.length);
    const literals = spellings.map((text) => RegExp.escape(text));
    this.reach = spellings[0]?.length ?? 0;
    this.pattern = this.reach === 0 ? null : new RegExp(literals.join('|'), 'g');
  }

  hide(text: string): string {
    return this.hideUpTo(text, text.length).hidden;
  }

  /** For a stream: masks what is sure, and gives back the end, in which a secret may be starting. */
  hideStart(text: string): { hidden: string; rest: string } {
    const end = Math.max(0, text.length - this.reach);
    const splitsPair = /[\ud800-\udbff]/.test(text.charAt(end - 1));
    return this.hideUpTo(text, splitsPair ? end - 1 : end);
  }

  /** The name of the first secret in the text. */
  find(text: string): string | null {
    const [found] = this.matches(text);
    return found ? (this.names.get(found[0]) ?? null) : null;
  }

  private hideUpTo(text: string, end: number): { hidden: string; rest: string } {
    let hidden = '';
    let from = 0;
    for (const { 0: found, index } of this.matches(text)) {
      if (index >= end) break;
      hidden += `${text.slice(from, index)}[secret ${this.names.get(found)}]`;
      from = index + found.length;
    }
    return { hidden: hidden + text.slice(from, end), rest: text.slice(Math.max(from, end)) };
  }

  private matches(text: string): Iterable<RegExpExecArray> {
    return this.pattern ? text.matchAll(this.pattern) : [];
  }
}

function spellingsOf(value: string): string[] {
  const bytes = [...new TextEncoder().encode(value)].map((byte) => String.fromCharCode(byte));
  // The last characters of base64 depend on what follows, such as the line break from `echo`.
  const base64 = btoa(bytes.join('')).slice(0, Math.floor((bytes.length * 4) / 3));
  const json = JSON.stringify(value).slice(1, -1);
  return [value, json, encodeURIComponent(value.toWellFormed()), base64];
}
