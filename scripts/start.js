import { prepare } from './prepare.js';

prepare();
// In this process, so that Ctrl-C gives the prompt back only once the demo has tidied up.
process.argv.splice(2, 0, 'demo');
import('../dist/echelon.js');
