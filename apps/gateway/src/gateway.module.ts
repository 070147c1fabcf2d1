import { join } from 'node:path';
import type { Settings } from '@echelon/settings';
import { Packs, SignIns, Tokens } from '@echelon/store';
import { stepProviders } from '@echelon/worker';
import { Repositories } from '@echelon/workspace';
import { type DynamicModule, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { Keyring } from './access/keyring';
import { Rates } from './access/rates';
import { ScopeGuard } from './access/scope.guard';
import { SessionController, SignInController } from './access/sign-in.controller';
import { TokensController } from './access/tokens.controller';
import { Beater } from './board/beater';
import { BoardController } from './board/board.controller';
import { PrioritiesController } from './board/priorities.controller';
import { QueueOrder } from './board/queue-order';
import { Surveyor } from './board/surveyor';
import { Coordinator } from './coordinator/coordinator';
import { OutcomesProcessor } from './coordinator/outcomes.processor';
import { RunCache } from './coordinator/run-cache';
import { Sweep } from './coordinator/sweep';
import { Audience } from './dashboard/audience';
import { Branches } from './delivery/branches';
import { DeliverHandler } from './delivery/deliver.handler';
import { PartialController } from './delivery/partial.controller';
import { StrandedSteps } from './fleet/stranded-steps';
import { WorkersController } from './fleet/workers.controller';
import { GitHub } from './github/github';
import { Issues } from './github/issues';
import { PublishHandler } from './github/publish.handler';
import { PullRequestController } from './github/pull-request.controller';
import { Targets } from './github/targets';
import { ArtifactsController } from './http/artifacts.controller';
import { CommandsController } from './http/commands.controller';
import { NodesController } from './http/nodes.controller';
import { RunIdPipe } from './http/run-id.pipe';
import { RunViews } from './http/run-views';
import { RunsController } from './http/runs.controller';
import { SelfAuditController } from './http/self-audit.controller';
import { TranscriptsController } from './http/transcripts.controller';
import { FleetMetrics } from './operations/fleet-metrics';
import { HealthController } from './operations/health.controller';
import { MetricsController } from './operations/metrics.controller';
import { PruneController } from './operations/prune.controller';
import { Pruner } from './operations/pruner';
import { PreviewFilesController } from './previews/files.controller';
import { PreviewLinks } from './previews/links';
import { PreviewsController } from './previews/previews.controller';
import { Slideshow } from './previews/slideshow';
import { EventsGateway } from './socket/events.gateway';
import { Revocations } from './socket/revocations';
import { RunReads } from './socket/run-reads';
import { BasesController } from './submission/bases.controller';
import { MadeRepositories } from './submission/made-repositories';
import { ProjectReader } from './submission/project-reader';
import { Submissions } from './submission/submissions';
import { Webhooks } from './webhooks/webhooks';
import { WebhooksController } from './webhooks/webhooks.controller';
import { webhookProcessors } from './webhooks/webhooks.processor';

@Module({
  controllers: [
    RunsController,
    BasesController,
    NodesController,
    CommandsController,
    SelfAuditController,
    ArtifactsController,
    PartialController,
    PullRequestController,
    TranscriptsController,
    PreviewsController,
    PrioritiesController,
    BoardController,
    PreviewFilesController,
    TokensController,
    SessionController,
    SignInController,
    WebhooksController,
    WorkersController,
    HealthController,
    MetricsController,
    PruneController,
  ],
  providers: [
    { provide: APP_GUARD, useClass: ScopeGuard },
    Revocations,
    RunReads,
    Audience,
    Beater,
    Branches,
    Coordinator,
    EventsGateway,
    FleetMetrics,
    MadeRepositories,
    GitHub,
    Issues,
    OutcomesProcessor,
    ProjectReader,
    Pruner,
    QueueOrder,
    Rates,
    RunCache,
    RunIdPipe,
    RunViews,
    Slideshow,
    StrandedSteps,
    Submissions,
    Surveyor,
    Sweep,
    Targets,
    Webhooks,
  ],
})
export class GatewayModule {
  static on(settings: Settings, token: string): DynamicModule {
    return {
      module: GatewayModule,
      providers: [
        {
          provide: Keyring,
          inject: [Tokens, SignIns],
          useFactory: (tokens: Tokens, signIns: SignIns) => new Keyring(token, tokens, signIns),
        },
        {
          provide: PreviewLinks,
          inject: [Tokens],
          useFactory: (tokens: Tokens) => new PreviewLinks(token, tokens),
        },
        {
          provide: Repositories,
          inject: [Packs],
          useFactory: (store: Packs) =>
            new Repositories({
              dir: join(settings.dataDir, 'imports'),
              store,
              access: settings.repositoryAccess,
              maxBytes: settings.config.limits.repositoryMb * 2 ** 20,
            }),
        },
        ...stepProviders('gateway', [DeliverHandler, PublishHandler], settings),
        ...webhookProcessors(settings),
      ],
    };
  }
}
