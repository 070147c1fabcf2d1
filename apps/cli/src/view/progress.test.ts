import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { node, runView } from '../test/views';
import { openProgress } from './progress';

describe('the live tree', () => {
  let written;
  let progress;

  beforeEach(() => {
    jest.useFakeTimers();
    jest.replaceProperty(process, 'env', { TERM: 'xterm' });
    const stream = { isTTY: true, columns: 80, rows: 24, write: (text) => (written += text) };
    progress = openProgress(stream, runView({ status: 'waiting' }));
    jest.advanceTimersToNextTimer();
    written = '';
  });
  afterEach(() => {
    progress.close();
    jest.useRealTimers();
    jest.restoreAllMocks();
  });

  it('is drawn whole when it grows, since the lines below have to move', () => {
    const nodes = [node('root'), node('root/a', { kind: 'chunk' })];
    progress.show({ view: runView({ status: 'waiting', nodes }), events: [] });
    jest.advanceTimersToNextTimer();

    expect(written).toMatch(/Title of root[^]*Title of a[^]*of \$20.00/);
  });

  it('writes nothing over a prompt, and tells its notes afterwards', async () => {
    await progress.aside(async () => {
      written = '';
      progress.note('Later.');
      jest.advanceTimersToNextTimer();
      expect(written).toBe('');
    });

    expect(written).toContain('Later.');
  });
});
