import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { PrioritiesController } from './board/priorities.controller';
import { QueueOrder } from './board/queue-order';
import { Coordinator } from './coordinator/coordinator';
import { OutcomesProcessor } from './coordinator/outcomes.processor';
import { RunCache } from './coordinator/run-cache';
import { Sweep } from './coordinator/sweep';
import { Audience } from './dashboard/audience';
import { SignInCodes } from './dashboard/sign-in-codes';
import { SignInCodesController, SignInController } from './dashboard/sign-in.controller';
import { DeliverHandler } from './deliver.handler';
import { StrandedSteps } from './fleet/stranded-steps';
import { ArtifactsController } from './http/artifacts.controller';
import { CommandsController } from './http/commands.controller';
import { HealthController } from './http/health.controller';
import { NodesController } from './http/nodes.controller';
import { RunIdPipe } from './http/run-id.pipe';
import { RunsController } from './http/runs.controller';
import { SelfAuditController } from './http/self-audit.controller';
import { TranscriptsController } from './http/transcripts.controller';
import { WorkersController } from './http/workers.controller';
import { PreviewFilesController } from './previews/files.controller';
import { PreviewLinks } from './previews/links';
import { PreviewsController } from './previews/previews.controller';
import { Slideshow } from './previews/slideshow';
import { ProjectReader } from './project-reader';
import { RunViews } from './run-views';
import { EventsGateway } from './socket/events.gateway';
import { Submissions } from './submissions';
import { Token } from './token';

@Module({
  controllers: [
    RunsController,
    NodesController,
    CommandsController,
    SelfAuditController,
    ArtifactsController,
    TranscriptsController,
    PreviewsController,
    PrioritiesController,
    PreviewFilesController,
    SignInCodesController,
    SignInController,
    WorkersController,
    HealthController,
  ],
  providers: [
    Audience,
    Coordinator,
    EventsGateway,
    OutcomesProcessor,
    ProjectReader,
    QueueOrder,
    RunCache,
    RunIdPipe,
    RunViews,
    Slideshow,
    StrandedSteps,
    Submissions,
    Sweep,
  ],
})
export class GatewayModule {
  static on(settings: Settings, token: string): DynamicModule {
    return {
      module: GatewayModule,
      providers: [
        { provide: Token, useValue: new Token(token) },
        { provide: PreviewLinks, useValue: new PreviewLinks(token) },
        { provide: SignInCodes, useValue: new SignInCodes(token) },
        ...stepProviders('gateway', [DeliverHandler], settings),
      ],
    };
  }
}
