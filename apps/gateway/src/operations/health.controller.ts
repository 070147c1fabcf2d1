import { Database } from '@echelon/store';
import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import * as z from 'zod';
import { Answers } from '../http/api.decorators';
import { ProblemError } from '../http/problems';

@Controller('healthz')
@ApiTags('operations')
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get()
  @Answers('200 once runs can be submitted', z.object({ status: z.literal('ok') }))
  async check(): Promise<{ status: 'ok' }> {
    await this.database.sql('SELECT 1').catch(() => {
      throw new ProblemError(503, 'The database does not answer. Check that it is running.');
    });
    return { status: 'ok' };
  }
}
