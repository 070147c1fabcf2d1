import { type Call, formatPercent, gradeOf, type SelfAudit, shortId } from '@echelon/domain';
import { block, type Page } from './page';

export function scoresText({ interference, recommendations, confidence }: SelfAudit): string {
  const line = ({ score, validated, contradicted }: SelfAudit['interference']): string =>
    score === null
      ? 'none graded yet'
      : `${formatPercent(score)} (${validated} validated, ${contradicted} contradicted)`;
  return [
    `Interference     ${line(interference)}`,
    `Recommendations  ${line(recommendations)}`,
    `Echelon needs ${formatPercent(confidence)} confidence to answer without you.`,
  ].join('\n');
}

export function callText(call: Call & { runId: string }, page: Page): string {
  const { runId, id, nodeId, kind, question, said, reason, hindsight, byPerson } = call;
  const grade = `${gradeOf(call) ?? 'not graded'}${byPerson ? ' by a person' : ''}`;
  return [
    `${page.paint('bold', `${shortId(runId)} ${id}`)}  ${nodeId}  ${grade}`,
    block(page, question),
    block(page, `${kind === 'answer' ? 'Answered' : 'Recommended'}: ${said}`),
    page.paint('dim', block(page, `${reason} ${(byPerson ?? hindsight)?.reason ?? ''}`)),
  ].join('\n');
}
