// A webhook as the body of a Slack message. It uses only `text`, which Slack's imitators take too.
import { formatUsd } from '../money';
import { shortId } from '../run/short-id';
import { ROOT } from '../run/state';
import type { Need, WebhookMessage } from './message';

const SHOWN_NEEDS = 3;
const ZERO_WIDTH_SPACE = '\u200b';

const HEADLINES = {
  'run.needs_person': 'A run needs a person',
  'run.succeeded': 'A run has succeeded',
  'run.failed': 'A run has failed',
  'run.cancelled': 'A run was cancelled',
};

const NEEDS: Record<Need['kind'], string> = {
  question: 'A question',
  escalation: 'A decision',
  goal: 'The goal',
  plan: 'The plan',
  approval: 'An approval',
  stuck: 'Stuck',
  budget: 'The budget',
  provider: 'Paused',
  poll: 'A poll',
  'pull-request': 'The pull request failed',
};

export interface SlackMessage {
  text: string;
  unfurl_links: false;
  unfurl_media: false;
}

export function slackMessageOf(message: WebhookMessage): SlackMessage {
  // To unfurl an address that a model wrote, Slack would fetch it.
  return { text: linesOf(message).join('\n'), unfurl_links: false, unfurl_media: false };
}

function linesOf(message: WebhookMessage): string[] {
  if (message.type === 'webhook.test') {
    const { url } = message.data;
    return [
      '*A test from Echelon.* This webhook works.',
      ...(url ? [`<${url}|Open Echelon>`] : []),
    ];
  }
  const { id, title, repo, spentUsd, url } = message.data.run;
  const link = url ? `<${url}|Open the run>` : `\`echelon watch ${shortId(id)}\``;
  return [
    `*${HEADLINES[message.type]}:* ${inline(title)}`,
    ...detailsOf(message),
    `${link} · ${inline(repo)} · ${inert(formatUsd(spentUsd))} spent`,
  ];
}

function detailsOf({ type, data }: Exclude<WebhookMessage, { type: 'webhook.test' }>): string[] {
  if (type === 'run.needs_person') {
    const shown = data.needs.slice(0, SHOWN_NEEDS);
    const more = data.needs.length + data.moreNeeds - shown.length;
    return [...shown.flatMap(linesOfNeed), ...(more > 0 ? [`And ${more} more.`] : [])];
  }
  const { branch, reason } = data.run;
  if (type === 'run.succeeded' && branch) return [`Branch ${inline(branch)}`];
  return reason ? [block(reason)] : [];
}

function linesOfNeed({ kind, nodeId, message }: Need): string[] {
  return [`${NEEDS[kind]}${nodeId === ROOT ? '' : ` at ${inline(nodeId)}`}:`, block(message)];
}

function inline(text: string): string {
  return `\`${inert(text.replace(/\s+/g, ' ').trim())}\``;
}

function block(text: string): string {
  return `\`\`\`\n${inert(text)}\n\`\`\``;
}

/** Text that cannot leave its code span, make a link with a label, or mention anyone. */
function inert(text: string): string {
  return (
    text
      .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '')
      .replaceAll('`', "'")
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')
      // Some servers take a bare @channel for a mention.
      .replaceAll('@', `@${ZERO_WIDTH_SPACE}`)
  );
}
