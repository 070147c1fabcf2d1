import { Settings, workspacesDirIn } from '@echelon/settings';
import { Packs } from '@echelon/store';
import { Sandbox, Workspaces } from '@echelon/workspace';
import { BullModule } from '@nestjs/bullmq';
import { type DynamicModule, Module, type OnApplicationShutdown } from '@nestjs/common';
import { Fitness } from './fitness';
import { OutageWatch } from './outage-watch';
import { RepositoryNotes } from './prompt/repository-notes';
import { QueueBackend } from './queues/backend';
import { LeavingWorker } from './queues/leaving-worker';
import { OUTCOMES } from './queues/names';
import { Queues } from './queues/queues';
import { sandboxOf } from './from-settings';
import { Affinity } from './step/affinity';
import { Toolbox } from './step/context';
import { IntakeParts } from './step/intake';
import { JournalStores } from './step/journal';
import { Projects } from './step/projects';
import { Resources } from './step/resources';
import { StepRunner } from './step/runner';

/** What all the services in one process share. */
@Module({})
export class WorkerModule implements OnApplicationShutdown {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly sandbox: Sandbox,
  ) {}

  /** The caller closes the backend, after everything that uses it has stopped. */
  static on(settings: Settings, backend: QueueBackend): DynamicModule {
    const { dataDir, config } = settings;
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: QueueBackend, useValue: backend },
      {
        provide: Workspaces,
        inject: [Packs],
        useFactory: (store: Packs) =>
          new Workspaces({
            dir: workspacesDirIn(dataDir),
            store,
            maxIdleBytes: config.storage.idleBytes,
          }),
      },
      { provide: Sandbox, useFactory: () => sandboxOf(settings) },
      ...[
        Affinity,
        Fitness,
        IntakeParts,
        JournalStores,
        OutageWatch,
        Projects,
        Queues,
        RepositoryNotes,
        Resources,
        StepRunner,
        Toolbox,
      ],
    ];
    BullModule.workerClass = LeavingWorker;
    const imports = [
      BullModule.forRoot(backend.options),
      BullModule.registerQueue({ name: OUTCOMES }),
    ];
    return { module: WorkerModule, global: true, imports, providers, exports: providers };
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.workspaces.close(), this.sandbox.close()]);
  }
}
