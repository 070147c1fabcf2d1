import { afterEach, expect, it, jest } from '@jest/globals';
import { previewEnvironment } from './environment';

afterEach(() => void jest.restoreAllMocks());

it.each([
  'GITHUB_TOKEN',
  ...['ANTHROPIC_API_KEY', 'DATABASE_URL', 'REDIS_URL', 'ECHELON_TOKEN', 'ECHELON_SECRET_KEY'],
  ...['ECHELON_GIT_CREDENTIALS', 'ECHELON_WEBHOOK_TEAM_SECRET', 'GIT_DIR'],
])("keeps %s from a preview's commands", (name) => {
  jest.replaceProperty(process, 'env', { PATH: '/bin', [name]: 'made-up' });

  expect(previewEnvironment()).toEqual({ PATH: '/bin' });
});
