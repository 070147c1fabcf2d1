import type { Outcome, Service, StepKind } from '@echelon/domain';
import type { Settings } from '@echelon/settings';
import { Processor } from '@nestjs/bullmq';
import type { Provider, Type } from '@nestjs/common';
import type { Job } from 'bullmq';
import { Consumer } from '../queues/consumer';
import { queuesOf } from '../queues/names';
import type { StepContext } from './context';
import { StepRunner } from './runner';

/** Does one kind of step. It may be run again from the start, on any worker, at any point. */
export interface StepHandler<Kind extends StepKind = StepKind> {
  readonly kind: Kind;
  handle(step: StepContext<Kind>): Promise<Outcome>;
}

/** The providers of a service: its handlers, and a processor for each of its queues. */
export function stepProviders(
  service: Service,
  handlers: Type<StepHandler>[],
  settings: Settings,
): Provider[] {
  const processors = queuesOf(service, settings).map((queue): Provider => {
    @Processor(queue, { concurrency: settings.concurrency })
    class StepProcessor extends Consumer {
      constructor(
        private readonly runner: StepRunner,
        private readonly instances: StepHandler[],
      ) {
        super();
      }

      process(job: Job<{ stepId: string }>): Promise<void> {
        return this.runner.run(job.data.stepId, this.instances);
      }
    }
    return {
      provide: `processor of ${queue}`,
      inject: [StepRunner, ...handlers],
      useFactory: (runner: StepRunner, ...instances: StepHandler[]) =>
        new StepProcessor(runner, instances),
    };
  });
  return [...handlers, ...processors];
}
