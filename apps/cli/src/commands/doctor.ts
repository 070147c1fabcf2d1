import { Allowance } from '@echelon/agent';
import { counted, formatUsd, toNanos, toUsd } from '@echelon/domain';
import { Settings, SetupError } from '@echelon/settings';
import { accessOf } from '@echelon/worker';
import { examineDatabase } from '../doctor/database';
import { ANSWER_MS, failed, type Finding, skipped } from '../doctor/finding';
import { installSandbox } from '../doctor/fix';
import { examineLive } from '../doctor/live';
import { examineDataFolder, examineGit, examineSandbox } from '../doctor/machine';
import { judgeKey, judgeTier } from '../doctor/models';
import { examineRedis } from '../doctor/redis';
import { examineSettings } from '../doctor/settings';
import { examineWebhooks } from '../doctor/webhooks';
import { EXIT, type ExitCode } from '../exit';
import { LIVE_CAP_USD } from '../program/doctor';
import { interruption } from '../signals';
import { findingsText, summaryOf } from '../view/doctor';
import { hintFor } from '../view/hint';
import { print, printJson, tell } from '../view/output';
import { pageFor, paragraphs } from '../view/page';

interface Flags {
  fix?: boolean;
  yes?: boolean;
  live?: boolean;
  budgetUsd?: number;
  dataDir?: string;
  json?: boolean;
}

interface Report {
  checks: Finding[];
  live: { capUsd: number; spentUsd: number; calls: number } | null;
}

export async function doctor(flags: Flags): Promise<ExitCode> {
  if (flags.yes && !flags.fix) throw new SetupError('--yes does nothing alone. Add --fix.');
  if (flags.budgetUsd && !flags.live) {
    throw new SetupError('--budget-usd does nothing alone. Add --live.');
  }
  const signal = interruption();
  if (flags.fix) await installSandbox(flags.yes ?? false, signal);

  const { checks, live } = await examine(flags, signal);
  const isOk = checks.every(({ status }) => status !== 'failed');
  if (flags.json) printJson({ ok: isOk, checks, live });
  else {
    const cost = live && ` ${counted(live.calls, 'call')} cost ${formatUsd(live.spentUsd)}.`;
    print(
      paragraphs(findingsText(pageFor(process.stdout), checks), summaryOf(checks) + (cost ?? '')),
    );
  }
  return isOk ? EXIT.ok : EXIT.failed;
}

async function examine(flags: Flags, signal: AbortSignal): Promise<Report> {
  let settings: Settings;
  try {
    settings = new Settings({ dataDir: flags.dataDir }, process.env);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    const rest = skipped('the rest', 'They need the settings.');
    return { checks: [failed('settings', error.message), await examineGit(), rest], live: null };
  }

  // First, since it makes the folder that the others use.
  const folder = await examineDataFolder(settings);
  const [git, database, redis, sandbox, access] = await Promise.all([
    examineGit(),
    examineDatabase(settings, folder),
    settings.redisUrl === null ? [] : examineRedis(settings.redisUrl),
    examineSandbox(settings),
    accessOf(settings, signal, ANSWER_MS),
  ]);
  signal.throwIfAborted();
  const key = judgeKey(access, settings);
  const tiers = settings.config.tiers.map((tier) => judgeTier(tier, access));
  const own = examineSettings(settings, hintFor(flags.dataDir));
  const checks = [own, git, folder, database, redis, sandbox, key, tiers].flat();
  checks.push(...examineWebhooks(settings));
  if (!flags.live) return { checks, live: null };
  if (key.status === 'failed') {
    return { checks: [...checks, skipped('live calls', 'They need the key.')], live: null };
  }

  const capUsd = flags.budgetUsd ?? LIVE_CAP_USD;
  tell(`Calling the models. This spends no more than ${formatUsd(capUsd)}.\n`);
  const allowance = new Allowance(toNanos(capUsd));
  const unusable = access?.type === 'accepted' ? access.unusable : [];
  checks.push(...(await examineLive(settings, unusable, allowance, signal)));
  signal.throwIfAborted();
  return {
    checks,
    live: { capUsd, spentUsd: toUsd(allowance.spentNanos), calls: allowance.calls },
  };
}
