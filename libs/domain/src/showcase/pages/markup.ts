/** HTML that is safe to place in a page. Any other value is text. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | null | undefined | Part[];

/** A template whose values are escaped, so that text stays text between tags and in quoted attributes. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.reduce((all, next, index) => all + render(parts[index - 1]) + next));
}

/** Text in which what stands between backticks is set as code. */
export function prose(text = ''): Markup {
  const parts = text.split(/(?<!`)`([^`\n]+)`(?!`)/);
  return markup`${parts.map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part))}`;
}

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(render).join('');
  if (part === false || part === null || part === undefined) return '';
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
