import { randomUUID } from 'node:crypto';
import type { Service } from '@echelon/domain';
import { NO_KEY, Settings } from '@echelon/settings';
import { ATTESTATION_MS, Workers } from '@echelon/store';
import { Sandbox } from '@echelon/workspace';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { repeat } from './repeat';

/** Whether this process can do its work. It tells the gateway, which refuses runs if none can. */
@Injectable()
export class Fitness implements OnModuleInit, OnModuleDestroy {
  private readonly ids: Map<Service, string>;
  private stop?: () => Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly sandbox: Sandbox,
    private readonly workers: Workers,
  ) {
    const suffix = randomUUID().slice(0, 8);
    const services = settings.services.filter((service) => service !== 'gateway');
    this.ids = new Map(services.map((service) => [service, `${service}-${suffix}`]));
  }

  /** Each names its cause and its fix. */
  async problems(): Promise<string[]> {
    if (this.ids.size === 0) return [];
    const problems = [this.settings.apiKey === null ? NO_KEY : null, await this.sandbox.problem()];
    return problems.filter((problem) => problem !== null);
  }

  async onModuleInit(): Promise<void> {
    await this.attest();
    this.stop = repeat('attest', ATTESTATION_MS / 3, () => this.attest());
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
    await this.workers.withdraw([...this.ids.values()]);
  }

  private async attest(): Promise<void> {
    const problems = await this.problems();
    const { tiers } = this.settings;
    await Promise.all(
      [...this.ids].map(([service, id]) => this.workers.attest({ id, service, tiers, problems })),
    );
  }
}
