import { type Brought, Mask, type Project, type Revision } from '@echelon/domain';
import { MAKE_A_KEY, Settings } from '@echelon/settings';
import { Packs } from '@echelon/store';
import {
  type Baggage,
  NO_BAGGAGE,
  ProjectWorkspace,
  Sandbox,
  SetupCache,
  unseal,
  Workspaces,
} from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Resources } from './resources';

/** No project's resource can have this name. */
const PORTS = 'the ports of this machine';

export class SecretKeyError extends Error {
  override readonly name = 'SecretKeyError';

  constructor() {
    super(`A worker lacks the key to the files and variables that this run brought. ${MAKE_A_KEY}`);
  }
}

/** Opens workspaces that have a project's setup, services, files and variables. */
@Injectable()
export class Projects {
  private readonly cache: SetupCache;

  constructor(
    private readonly settings: Settings,
    private readonly workspaces: Workspaces,
    private readonly sandbox: Sandbox,
    private readonly packs: Packs,
    private readonly resources: Resources,
  ) {
    const { config } = settings;
    this.cache = new SetupCache(workspaces, {
      maxBytes: config.storage.setupBytes,
      timeoutMs: config.timeouts.checkSeconds * 1000,
      settings: [config.sandbox.mirrors, settings.sandboxEnabled],
    });
  }

  async open(revision: Revision, project: Project, signal: AbortSignal): Promise<ProjectWorkspace> {
    const baggage = project.brought ? await this.unpack(project.brought) : NO_BAGGAGE;
    return new ProjectWorkspace(
      await this.workspaces.open(revision),
      revision,
      {
        project,
        baggage,
        mask: new Mask(baggage.secrets),
        sandbox: this.sandbox,
        withPorts: (work) => this.resources.holding([PORTS], signal, work),
      },
      this.cache,
    );
  }

  private async unpack({ key }: Brought): Promise<Baggage> {
    const pieces: Buffer[] = [];
    for await (const { bytes } of this.packs.read([key])) pieces.push(bytes);
    const secretKey = this.settings.secretKey();
    const baggage = secretKey === null ? null : unseal(Buffer.concat(pieces), secretKey, key);
    if (!baggage) throw new SecretKeyError();
    return baggage;
  }
}
