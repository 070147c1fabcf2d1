import { Database, runsStartingWith } from '@echelon/store';
import { Injectable, type PipeTransform } from '@nestjs/common';
import { noSuchRun, refusalError } from './problems';

const MAX_CANDIDATES = 10;

/** Turns the id of a run that exists, or a start of it that only one run has, into the whole id. */
@Injectable()
export class RunIdPipe implements PipeTransform<string> {
  constructor(private readonly database: Database) {}

  async transform(id: string): Promise<string> {
    const found = await runsStartingWith(this.database.sql, id, MAX_CANDIDATES + 1);
    if (!found[0]) throw noSuchRun(id);
    if (found.length === 1) return found[0].id;

    const lines = found.map((run, index) =>
      index < MAX_CANDIDATES ? `${run.id}  ${run.status}` : 'and more',
    );
    const problem = `Several runs start with "${id}". Give more of the one that you mean:`;
    throw refusalError({ refused: 'invalid', message: [problem, ...lines].join('\n  ') });
  }
}
