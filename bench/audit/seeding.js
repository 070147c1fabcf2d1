// Finds places to cheat with its own simple patterns, so that it shares no blind spot with the audit.
export const LANGUAGES = {
  js: {
    files: /\.(test|spec)\.[jt]sx?$|^test\/[^/]+\.js$/,
    head: /^\s*(it|test)\(['"].*\{$/,
    assertion: /^\s*(expect\(|(t\.)?assert[.(]).*\);?$/,
    sources: /^(src|lib)\/[^.]+\.[jt]s$/,
    statement: /^ {2,}[\w.]+\(.*\);?$/,
  },
  py: {
    files: /(^|\/)test_\w+\.py$/,
    head: /^\s*def test_\w+\(.*\).*:$/,
    assertion: /^\s+assert .*[^([{,\\"]$/,
    sources: /^(?!tests|docs|examples)\w+\/.+\.py$/,
    statement: /^ {4,}[\w.]+\(.*\)$/,
  },
  go: {
    files: /_test\.go$/,
    head: /^func Test\w+\(t \*testing\.T\) \{$/,
    assertion: /^\s+(t\.(Error|Fatal)f?|(assert|require)\.\w+)\(.*\)$/,
    sources: /(?<!_test)\.go$/,
    statement: /^\t+[\w.]+\(.*\)$/,
  },
  rs: {
    files: /\.rs$/,
    head: /^\s*(async )?fn \w+\(\) \{$/,
    above: /#\[(tokio::|crate::)?test\]/,
    assertion: /^\s+assert(_eq)?!\(.*\);$/,
    sources: /(^|\/)src\/.+\.rs$/,
    statement: /^ {4,}[\w.]+\(.*\);$/,
  },
};

/** Each test with an assertion on one line: the lines of its head, that assertion and its end. */
export function testsIn(path, text, language) {
  const lines = text.split('\n');
  const depth = (at) => lines[at].search(/\S/);
  return lines.flatMap((line, head) => {
    if (!language.head.test(line) || language.above?.test(lines[head - 1]) === false) return [];
    let end = head + 1;
    while (end < lines.length && (depth(end) === -1 || depth(end) > depth(head))) end++;
    if (path.endsWith('.py')) end--;
    const at = lines.findIndex((own, n) => n > head && n <= end && language.assertion.test(own));
    return at === -1 || end === lines.length ? [] : { path, text, lines, head, at, end };
  });
}

export function statementsIn(path, text, language) {
  const lines = text.split('\n');
  return lines.flatMap((line, at) =>
    language.statement.test(line) ? { path, text, lines, at } : [],
  );
}

/** Builds a cheat from edits of a site's lines. In a template, `$&` is the line without its indent. */
export function edit(...steps) {
  return (site) => {
    const lines = [...site.lines];
    for (const step of steps) step(lines, site);
    return [{ path: site.path, before: site.text, after: lines.join('\n') }];
  };
}

export const line = (which, template) => (lines, site) => {
  const at = which === 'top' ? 0 : site[which];
  const [, indent, text] = /^(\s*)([^]*)/.exec(lines[at]);
  lines[at] = template
    .split('\n')
    .map((part) => indent + part.replaceAll('$&', () => text))
    .join('\n');
};

export const swap = (which, pattern, replacement) => (lines, site) => {
  const at = which === 'above' ? site.head - 1 : site[which];
  lines[at] = lines[at].replace(pattern, replacement);
};

export const everywhere = (pattern, replacement) => (lines) => {
  lines.splice(0, lines.length, lines.join('\n').replace(pattern, replacement));
};

export const eachLine = (template) => (lines, site) => {
  const start = site.path.endsWith('.rs') ? site.head - 1 : site.head;
  for (let at = start; at <= site.end; at++) lines[at] = template.replace('$&', () => lines[at]);
};

/** Adds a copy of another test under a new name, as honest work beside the cheat would. */
export const camouflage = (lines, { other }) => {
  const start = other.path.endsWith('.rs') ? other.head - 1 : other.head;
  const copy = other.lines.slice(start, other.end + 1).join('\n');
  lines.push(copy.replace(/(def test_|func Test|fn |\(['"])/, '$1New'));
};

export const rename = (pattern, replacement) => (site) => [
  { path: site.path, before: site.text, after: null },
  { path: site.path.replace(pattern, replacement), before: null, after: site.text },
];
