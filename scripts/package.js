// npm's `prepare` hook. It builds for `npm pack`, and for an install from a folder or a git URL.
import { prepare } from './prepare.js';

// npm also runs it after it has installed this checkout's own dependencies, which needs no build.
const { npm_command, npm_config_global, npm_config_local_prefix } = process.env;
const isOwnInstall =
  !['pack', 'link'].includes(npm_command) &&
  npm_config_global !== 'true' &&
  npm_config_local_prefix === process.cwd();

if (!isOwnInstall) prepare();
