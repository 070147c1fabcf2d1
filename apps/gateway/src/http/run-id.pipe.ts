import { Runs } from '@echelon/store';
import { Injectable, type PipeTransform } from '@nestjs/common';
import { z } from 'zod';
import { noSuchRun } from './problems';

/** Lets through only the id of a run that exists. */
@Injectable()
export class RunIdPipe implements PipeTransform<string> {
  constructor(private readonly runs: Runs) {}

  async transform(id: string): Promise<string> {
    if (!z.uuid().safeParse(id).success || !(await this.runs.exists(id))) throw noSuchRun(id);
    return id.toLowerCase();
  }
}
