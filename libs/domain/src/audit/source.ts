/** Patterns must run to the end of the line or file when nothing closes them, to stay linear. */
export interface Syntax {
  comment: RegExp;
  string: RegExp;
}

export interface Match {
  start: number;
  end: number;
  text: string;
  /** The first group that took part. */
  name: string;
}

const FILLER = '"';
const MAX_EXCERPT_CHARS = 2000;

/** A file with its code, strings and comments told apart. Offsets are the same in every view. */
export class Source {
  readonly text: string;
  /** Comments are blank. */
  readonly plain: string;
  /** Comments are blank, and each string is a run of quotes on one line. */
  readonly code: string;
  readonly comments: Match[] = [];
  readonly strings: Match[] = [];
  private readonly lineStarts = [0];
  private readonly partners = new Map<number, number>();

  constructor(
    readonly path: string,
    saved: string,
    syntax: Syntax,
  ) {
    this.text = saved.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const token = new RegExp(`${syntax.string.source}|(?<comment>${syntax.comment.source})`, 'g');
    let [plain, code, at] = ['', '', 0];
    for (const found of this.text.matchAll(token)) {
      const match = matchOf(found);
      const blank = found.groups?.comment && match.text.replace(/[^\n]/g, ' ');
      const before = this.text.slice(at, match.start);
      (blank ? this.comments : this.strings).push(match);
      plain += before + (blank ?? match.text);
      code += before + (blank ?? FILLER.repeat(match.text.length));
      at = match.end;
    }
    this.plain = plain + this.text.slice(at);
    this.code = code + this.text.slice(at);

    for (const { index } of this.text.matchAll(/\n/g)) this.lineStarts.push(index + 1);
    const open: number[] = [];
    for (const { 0: bracket, index } of this.code.matchAll(/[()[\]{}]/g)) {
      const partner = '([{'.includes(bracket) ? void open.push(index) : open.pop();
      if (partner !== undefined) this.partners.set(partner, index).set(index, partner);
    }
  }

  /** Matches that start in code. They may go on into strings, and see comments as spaces. */
  find(pattern: RegExp | undefined): Match[] {
    if (!pattern) return [];
    const found = [...this.plain.matchAll(new RegExp(pattern, `${pattern.flags}gm`))];
    return found.filter(({ index }) => this.code[index] !== FILLER).map(matchOf);
  }

  /** The other bracket of a pair, or the same offset if there is no pair. */
  partner(at: number): number {
    return this.partners.get(at) ?? at;
  }

  lineOf(at: number): number {
    let [low, high] = [0, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= at) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  lineStart(at: number): number {
    return this.lineStarts[this.lineOf(at) - 1] ?? 0;
  }

  /** The line around an offset, as written. */
  quote(at: number): string {
    const start = Math.max(this.lineStart(at), at - 100);
    return (this.text.slice(start, at + 160).split('\n')[0] ?? '').trim();
  }

  excerpt(start: number, end: number): string {
    return this.plain.slice(start, Math.min(end, start + MAX_EXCERPT_CHARS));
  }

  /** Where the statement ends: at a line's end or a semicolon, outside its own brackets. */
  statementEnd(start: number): number {
    const limit = Math.min(this.code.length, start + MAX_EXCERPT_CHARS);
    let at = start;
    while (at < limit && !'\n;)]}'.includes(this.code.charAt(at))) at = this.partner(at) + 1;
    return at;
  }

  /** The end of the line at this offset, and of the lines after it that are indented further. */
  blockEnd(start: number, limit = this.code.length): number {
    const indent = /[ \t]*/y;
    const depthAt = (at: number): number => {
      indent.lastIndex = at;
      return indent.exec(this.code)?.[0].length ?? 0;
    };
    const depth = depthAt(this.lineStart(start));
    for (let at = start; at < limit; at = Math.max(at, this.partner(at)) + 1) {
      if (this.code[at] !== '\n') continue;
      const next = depthAt(at + 1);
      if (next <= depth && this.code[at + 1 + next] !== '\n') return at;
    }
    return limit;
  }
}

export function matchOf(found: RegExpExecArray): Match {
  const [text, ...groups] = found;
  const name = groups.find((group) => group !== undefined) ?? '';
  return { start: found.index, end: found.index + text.length, text, name };
}
