import { type Outcome, queueKeysOf, queueName, type Service, type StepKind } from '@echelon/domain';
import type { Settings } from '@echelon/settings';
import { Processor } from '@nestjs/bullmq';
import type { Provider, Type } from '@nestjs/common';
import type { StepContext } from './context';
import { Intake, IntakeParts } from './intake';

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
  const processors = queueKeysOf(service, settings.tiers).map((queue): Provider => {
    const name = queueName(service, queue.tier);
    // The intake starts it, once this process is attested for the queue.
    @Processor(name, { concurrency: settings.concurrency, autorun: false })
    class StepProcessor extends Intake {}
    return {
      provide: `processor of ${name}`,
      inject: [IntakeParts, ...handlers],
      useFactory: (parts: IntakeParts, ...instances: StepHandler[]) =>
        new StepProcessor(queue, instances, parts),
    };
  });
  return [...handlers, ...processors];
}
