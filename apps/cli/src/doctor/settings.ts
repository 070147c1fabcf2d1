import type { Settings } from '@echelon/settings';
import { isLoggedIn } from '../remote/login-file';
import type { Hint } from '../view/hint';
import { type Finding, ok, warning } from './finding';

export function examineSettings({ configPath, dataDir }: Settings, hint: Hint): Finding {
  const elsewhere = (why: string): Finding =>
    warning(
      'settings',
      `${why}, so runs go to that gateway, but these checks are of this machine. For its ` +
        `workers, run: ${hint('workers')}`,
    );
  if (process.env.ECHELON_URL?.trim()) return elsewhere('ECHELON_URL is set');
  if (isLoggedIn(dataDir)) return elsewhere('You are logged in to a gateway');
  return ok('settings', configPath ?? 'There is no config file, so the defaults hold.');
}
