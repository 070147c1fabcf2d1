// Shared with `echelon doctor`, which has to test the very things that a worker would use.
import type { AgentOptions } from '@echelon/agent';
import type { Settings } from '@echelon/settings';
import { Sandbox } from '@echelon/workspace';

export function sandboxOf(settings: Settings): Sandbox {
  const { allowedHosts, mirrors } = settings.config.sandbox;
  const hidden = settings.privatePaths();
  return new Sandbox({ enabled: settings.sandboxEnabled, allowedHosts, mirrors, hidden });
}

export function agentOptionsOf({ apiKey, apiBaseUrl, config }: Settings): AgentOptions {
  return {
    apiKey: apiKey ?? '',
    baseUrl: apiBaseUrl,
    streamIdleMs: config.timeouts.streamIdleSeconds * 1000,
    callDeadlineMs: config.timeouts.callSeconds * 1000,
  };
}
