import { counted, enderOf, type Estimate, formatUsd, type NodeVersion } from '@echelon/domain';
import { bullets, type Page, paragraphs, section } from './page';
import { gateList, riskText } from './plan';
import { duration, oneLine } from './text';

/** One version of a node in full, and then the list of all its versions. */
export function nodeText(node: NodeVersion, versions: NodeVersion[], page: Page): string {
  const { id, version, kind, tier, title, plan, preview, feedback, estimate, actual } = node;
  const { staffing, questions } = node;
  const marked = (heading: string, field: string): string =>
    node.editedByPerson.includes(field) ? `${heading}, in a person's words` : heading;
  const facts = [id, `version ${version}`, kind, tier, counted(node.attempts, 'attempt')];
  const passed = Object.entries(node.passed).map(([gate, { note }]) =>
    note ? `${gate}: ${note}` : gate,
  );

  return paragraphs(
    `${page.paint('bold', oneLine(title))}\n${page.paint('cyan', oneLine(facts.join(' · ')))}`,
    section(page, marked('Brief', 'brief'), node.brief),
    section(page, 'Owns', node.owns.join(', ')),
    section(page, 'Reads', node.reads.join(', ')),
    section(page, 'Depends on', node.dependsOn.join(', ')),
    section(page, 'Plan', plan?.summary),
    bullets(page, 'Children', plan?.children ?? []),
    section(
      page,
      `Executed by ${staffing?.by === 'station' ? 'a station' : 'sub-agents'}`,
      staffing?.reason,
    ),
    bullets(page, 'Risks', plan?.risks.map(riskText) ?? []),
    preview ? section(page, `${marked('Preview', 'preview')} [${preview.tag}]`, preview.text) : '',
    bullets(page, 'Gates', gateList(node.gates)),
    bullets(page, 'Passed', passed),
    bullets(
      page,
      'Questions',
      questions.map(
        ({ question, answer, by }) => `${question.text}\nAnswered by ${enderOf({ by })}: ${answer}`,
      ),
    ),
    workReport(node, page),
    feedback ? section(page, `Last failure (${oneLine(feedback.cause)})`, feedback.text) : '',
    section(page, 'Estimate', estimate && amounts(estimate)),
    section(page, 'Used by its own steps', amounts(actual)),
    bullets(page, 'Versions', versions.map(versionLine)),
  );
}

export function workReport({ report }: NodeVersion, page: Page): string {
  return section(page, 'Report', report && paragraphs(report.summary, report.notes));
}

function versionLine({ version, ending }: NodeVersion): string {
  const fate = ending ? `ended by ${enderOf(ending)}. ${ending.reason}` : 'the present one';
  return `Version ${version}: ${fate}`;
}

function amounts({ costUsd, tokens, minutes }: Estimate): string {
  return `${formatUsd(costUsd)}, ${counted(Math.round(tokens), 'token')}, ${duration(minutes)}`;
}
