import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { saveLogin } from '../remote/login-file';
import { examineSettings } from './settings';

it('warns someone who is logged in that their runs go elsewhere', () => {
  const settings = { configPath: null, dataDir: tempDir() };
  const examine = () => examineSettings(settings, (...args) => `echelon ${args.join(' ')}`);
  expect(examine().status).toBe('ok');

  saveLogin(settings.dataDir, { url: 'http://127.0.0.1:7433', token: 'made-up' });

  expect(examine()).toMatchObject({
    status: 'warning',
    message: expect.stringMatching(/logged in.*echelon workers$/),
  });
});
