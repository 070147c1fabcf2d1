import { describeWith } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { run, useProjects } from '../../test/project-rig';

const rig = useProjects();
const service = (more) => ({ name: 'db', readySeconds: 60, variables: {}, ...more });
const open = async (...services) =>
  rig.open((await rig.world.imported({ a: '' })).start, { services });

describeWith(['sandbox'], 'a service', () => {
  it('starts only for a command that asks, and only once', async () => {
    const workspace = await open(
      service({
        start: 'echo $WORD >> starts; sleep 100',
        ready: 'test -s starts',
        variables: { WORD: "it's" },
      }),
    );

    expect((await run(workspace, 'ls; echo "[$WORD]"')).output).toBe('a\n[]\n');
    const { output } = await run(
      workspace,
      'start_services && start_services db && cat starts; start_services dbs',
    );
    expect(output).toBe("it's\nThere is no service dbs. Use: db\n");
  });

  it.each([
    [{ start: 'echo no luck; exit 1' }, 'The service db ended before it was ready:\nno luck\n'],
    [
      { start: 'echo slow; sleep 100', readySeconds: 1 },
      'The service db was not ready after 1 seconds:\nslow\n',
    ],
  ])('that fails says why, and the command does not run %#', async (more, output) => {
    const workspace = await open(service({ ready: 'false', ...more }));

    expect(await run(workspace, 'echo ran', { services: ['db'] })).toMatchObject({
      exitCode: 1,
      output,
    });
  });
});

describeWith(['sandbox', 'postgres'], 'PostgreSQL', () => {
  it('serves each command from a database of its own', async () => {
    const workspace = await open(
      service({
        start: `PATH=$(pg_config --bindir):$PATH
          initdb --no-sync -U postgres -A trust "$SERVICE_DIR"
          exec postgres -F -D "$SERVICE_DIR" -k '' -p 54871`,
        ready: 'pg_isready -h 127.0.0.1 -p 54871 -U postgres',
        variables: { DATABASE_URL: 'postgres://postgres@127.0.0.1:54871/postgres' },
      }),
    );
    const query = async (own, other) => {
      const meet = `touch ${own}; until [ -e ${other} ]; do sleep 0.01; done`;
      const sql = `CREATE TABLE t AS SELECT '${own}' AS name; TABLE t`;
      const command = `${meet}; psql -qAt "$DATABASE_URL" -c "${sql}"`;
      return (await run(workspace, command, { services: ['db'] })).output;
    };

    // Only Linux lets two commands use one port at once.
    const outputs = rig.sandbox.hasPrivateNetwork
      ? await Promise.all([query('x', 'y'), query('y', 'x')])
      : [await query('x', 'x'), await query('y', 'y')];

    expect(outputs).toEqual(['x\n', 'y\n']);
  });
});
