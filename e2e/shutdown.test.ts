import { SERVICES } from '@echelon/domain';
import { describeWith, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { leaf, useStack } from './support/stack';

describeWith(['redis'], 'SIGTERM while Redis is down', () => {
  const stack = useStack({ split: true });

  it('ends every service, once its call in flight is stored', async () => {
    let isAsked = false;
    // The reply outlasts the wait for a queue, and the second run leaves the sweep a job to resend.
    const reply = ({ step }) => {
      if (step !== 'exec' || isAsked) return undefined;
      isAsked = true;
      return { latencyMs: 12_000, content: [{ type: 'text', text: 'Heard to the end.' }] };
    };
    const { id, repo } = await stack.submit({ root: { children: [leaf('a')] } }, {}, { reply });
    await until(() => isAsked, "the executor's call");
    await stack.servers.pop().stop();
    const queued = await stack.client.submit({ prompt: 'Wait for a queue.', repo });
    await until(() => stack.output.includes('Could not resend jobs'), 'the sweep to meet it');
    await stack.client.command(queued.id, 'cancel');

    const codes = await Promise.all(SERVICES.map((service) => stack.kill(service)));

    expect(codes).toEqual(SERVICES.map(() => 0));
    expect(stack.output).not.toContain('Could not close');
    delete stack.env.REDIS_URL;
    await stack.serve();
    const run = await stack.atRest(id);
    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n' });
    expect(run.unconfirmedUsd).toBe(0);
    expect(JSON.stringify(stack.calls('exec').at(-1).body)).toContain('Heard to the end.');
  });
});
