import { METRICS_TYPE, scrapeMetrics } from '@echelon/worker';
import { Get, Res } from '@nestjs/common';
import { ApiOperation, ApiProduces } from '@nestjs/swagger';
import type { Response } from 'express';
import { V1 } from '../http/api.decorators';

@V1('operations', 'metrics')
export class MetricsController {
  @Get()
  @ApiOperation({ summary: "The fleet's queues and this process's counters, for Prometheus" })
  @ApiProduces('text/plain')
  async scrape(@Res() response: Response): Promise<void> {
    await sendMetrics(response);
  }
}

export async function sendMetrics(response: Response): Promise<void> {
  const text = await scrapeMetrics();
  response.type(METRICS_TYPE).send(text);
}
