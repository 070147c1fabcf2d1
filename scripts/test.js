import { npm, prepare } from './prepare.js';

prepare();
npm(['run', '--silent', 'jest', '--', ...process.argv.slice(2)], 'inherit');
