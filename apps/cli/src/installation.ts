// Where this copy of Echelon is. Every built script of the command lies directly in dist/.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const inPackage = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const ENTRY = inPackage('dist/echelon.js');
export const LAUNCHER = inPackage('dist/launcher.js');
export const DASHBOARD = inPackage('dist/dashboard');
export const BUNDLED_SCENARIO = inPackage('examples/demo.json');

export function version(): string {
  const manifest = readFileSync(inPackage('package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}
