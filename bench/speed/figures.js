export function quantile(numbers, share) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return sorted[Math.ceil(share * sorted.length) - 1];
}

export const median = (numbers) => quantile(numbers, 0.5);

/** The result of each of `count` tries, one after the other. */
export async function repeated(count, attempt) {
  const results = [];
  while (results.length < count) results.push(await attempt());
  return results;
}

export async function millisecondsOf(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export const seconds = (value) => `${value.toFixed(value < 10 ? 2 : 1)} s`;
export const ms = (value) => (value < 1000 ? `${value.toFixed(0)} ms` : seconds(value / 1000));

export const cpuText = (cpu) =>
  `CPU: ${Object.entries(cpu)
    .map(([who, used]) => `${who} ${used.toFixed(1)} s`)
    .join(', ')}`;
