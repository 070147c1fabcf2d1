// npm's `prepare` hook. It builds for `npm pack`, and for an install from a folder or a git URL.
import { prepare } from './prepare.js';

// npm also runs it after it has installed this checkout's own dependencies, which needs no build.
const { npm_command, npm_config_global, npm_config_local_prefix } = process.env;
const isOwnInstall =
  !['pack', 'link'].includes(npm_command) &&
  npm_config_global !== 'true' &&
  npm_config_local_prefix === process.cwd();

// npm prepares a git clone with a second install, which inherits --global. That one replaces the
// half-installed package with a link to the clone, and the clone is then removed.
const { _PACOTE_NO_PREPARE_: cloneOf, npm_config_install_links } = process.env;
if (cloneOf && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  console.error(
    'To install Echelon globally from a git URL, run `npm pack URL` and install the tarball. ' +
      'Or add --install-links to the command.',
  );
  process.exit(2);
}

if (!isOwnInstall) prepare();
