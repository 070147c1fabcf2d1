import { SERVICES } from '@echelon/domain';
import { Workers } from '@echelon/store';
import { Get } from '@nestjs/common';
import { z } from 'zod';
import { Answers, V1 } from './api.decorators';

const workersSchema = z.object({
  workers: z.array(
    z.object({
      id: z.string(),
      service: z.enum(SERVICES),
      tiers: z.array(z.string()),
      attested: z.boolean().describe('It has a key and a working sandbox.'),
      problems: z.array(z.string()),
    }),
  ),
});

@V1('operations', 'workers')
export class WorkersController {
  constructor(private readonly workers: Workers) {}

  @Get()
  @Answers('List the live workers', workersSchema)
  async list(): Promise<z.infer<typeof workersSchema>> {
    const live = await this.workers.live();
    return {
      workers: live.map((worker) => ({ ...worker, attested: worker.problems.length === 0 })),
    };
  }
}
