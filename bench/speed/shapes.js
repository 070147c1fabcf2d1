// Scenarios for the mock model. Every leaf writes a file and is reviewed.
export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

export const leaf = (folder, n, more = {}, attempt = {}) => ({
  key: `l${n}`,
  attempts: [{ write: { [`${folder}/l${n}.txt`]: `leaf ${n} of ${folder}\n` }, ...attempt }],
  ...more,
});

export const scenario = (children, more = {}) => ({
  prompt: 'Write the files.',
  root: { children },
  ...more,
});

export function grid(chunks, leaves, more = {}) {
  const chunk = (c) => ({ key: `c${c}`, children: times(leaves, (n) => leaf(`c${c}`, n)) });
  return scenario(times(chunks, chunk), more);
}

/** Four chunks of four, with one slow plan, one probe and one slow leaf. */
export function realistic() {
  const latencyMs = { refine: 1, plan: 3, preview: 0.5, probe: 3, exec: 3, review: 1 };
  for (const step of Object.keys(latencyMs)) latencyMs[step] *= 1000;
  const shape = grid(4, 4, { latencyMs });
  const [slow, risky, uneven] = shape.root.children;
  slow.latencyMs = { plan: 7000 };
  risky.risks = [{ probe: 'poc', impact: 'confirms' }];
  uneven.children[0].latencyMs = { exec: 9000 };
  return shape;
}

/** Each leaf waits for the one before. */
export const chain = (length) =>
  scenario(times(length, (n) => leaf('src', n, { dependsOn: n > 0 ? [`l${n - 1}`] : [] })));

export const flat = (leaves, attempt = {}, more = {}) =>
  scenario(
    times(leaves, (n) => leaf('src', n, {}, attempt)),
    more,
  );

/** Twenty to a folder, two folders deep. */
export function manyFiles(count, lines = 20) {
  const file = (n) => [
    `src/p${Math.floor(n / 400)}/m${Math.floor(n / 20) % 20}/f${n}.js`,
    times(lines, (line) => `export const value${line} = ${n * lines + line};\n`).join(''),
  ];
  return Object.fromEntries(times(count, file));
}

/** Each turn is a command that prints some 500 bytes. */
export const longTalk = (turns, leaves = 1) =>
  flat(leaves, { turns: times(turns, (turn) => `seq ${turn * 100} ${turn * 100 + 99}`) });

/** One command writes them, at 2 KB each. */
export function bigDiff(files) {
  const run = [`mkdir -p src && seq 1000000 | head -${files * 300} | split -l 300 -a 3 - src/f`];
  return scenario([{ key: 'l0', owns: ['src'], attempts: [{ run }] }]);
}
