import { DEFAULT_CONCURRENCY, DEFAULT_USD, runInputSchema, type RunRequest } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { PriorityField } from '../board/priority-choice';
import { Page } from '../shell/page';
import { useClient } from '../shell/session';
import { useDraft } from '../ui/draft';
import { Field, Form, Option } from '../ui/form';
import { Fold } from '../ui/parts';

const LAST_REPO = 'echelon.repo';
const DEFAULTS = runInputSchema.parse({ prompt: '-', maxConcurrency: DEFAULT_CONCURRENCY });

const COUNTS = {
  maxDepth: 'Depth of the tree',
  maxConcurrency: 'Leaves at once',
  maxAttempts: 'Attempts for a leaf',
  maxDeriskRounds: 'Rounds of replanning',
  maxQuestions: 'Questions',
  maxNodes: 'Nodes',
} as const;

type Count = keyof typeof COUNTS;
type Numeric = Count | 'budgetUsd' | 'budgetMinutes';
type Flag = 'interactive' | 'approvePlan' | 'previews' | 'poll';
type Typed = Numeric | 'prompt' | 'repo' | 'ref' | 'priority' | 'approvalPolicy';
type Values = Partial<Record<Typed, string> & Record<Flag, boolean>>;

export function NewRun(): ReactNode {
  const client = useClient();
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDraft<Values>('new run');
  const values: Values = {
    repo: localStorage.getItem(LAST_REPO) ?? '',
    interactive: true,
    previews: DEFAULTS.previews,
    poll: DEFAULTS.poll,
    approvePlan: draft?.interactive ?? true,
    ...draft,
  };
  const submit = useMutation({
    mutationFn: () => client.submit(requestOf(values)),
    onSuccess: ({ id, repo }) => {
      // As the gateway gives it back, which is without any login.
      localStorage.setItem(LAST_REPO, values.repo?.trim() ? repo : '');
      setDraft(null);
      navigate(`/runs/${id}`);
    },
  });
  const typed = (
    name: Typed,
  ): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: values[name] ?? '',
    onChange: ({ target }) => setDraft({ ...draft, [name]: target.value }),
  });
  const flag = (name: Flag): ComponentProps<'input'> => ({
    type: 'checkbox',
    checked: values[name],
    onChange: ({ target }) => setDraft({ ...draft, [name]: target.checked }),
  });

  return (
    <Page title="New run" crumb="New run">
      <main className="scroll">
        <div className="column">
          <h1>New run</h1>
          <Form action={submit} onSubmit={submit.mutate} needs="agent">
            <Field label="What should be done?">
              <textarea
                className="tall"
                required
                autoFocus
                placeholder="A rough request is enough. It is refined before anything is built."
                {...typed('prompt')}
              />
            </Field>
            <div className="fields lopsided">
              <Field
                label="Repository"
                hint="A path on the gateway, or an https or ssh URL. Leave it empty to start a new one."
              >
                <input spellCheck={false} placeholder="/home/you/code/app" {...typed('repo')} />
              </Field>
              <Field label="Budget in dollars" hint="Spend never crosses it.">
                <input
                  type="number"
                  min="0"
                  step="any"
                  placeholder={`${DEFAULT_USD}`}
                  {...typed('budgetUsd')}
                />
              </Field>
            </div>
            <PriorityField {...typed('priority')} />
            <Option
              label="Ask me questions, and let me approve the goal"
              hint="Otherwise the recommended answers are taken, and listed as assumptions."
              {...flag('interactive')}
            />
            <Option
              label="Let me approve the plan"
              hint="A plan of several leaves waits for you. One of a single leaf goes ahead."
              {...flag('approvePlan')}
            />
            <Fold summary="More options">
              <div className="stack">
                <Field
                  label="Approval policy"
                  hint="Which finished work must wait for you. Without one, none does."
                >
                  <textarea
                    placeholder="Anything that touches billing or migrations"
                    {...typed('approvalPolicy')}
                  />
                </Field>
                <div className="fields">
                  <Field label="Branch, tag or commit">
                    <input spellCheck={false} placeholder="HEAD" {...typed('ref')} />
                  </Field>
                  <Field label="Time limit in minutes">
                    <input
                      type="number"
                      min="0"
                      step="any"
                      placeholder="None"
                      {...typed('budgetMinutes')}
                    />
                  </Field>
                  {(Object.keys(COUNTS) as Count[]).map((name) => (
                    <Field key={name} label={COUNTS[name]}>
                      <input
                        type="number"
                        min="0"
                        placeholder={`${DEFAULTS[name]}`}
                        {...typed(name)}
                      />
                    </Field>
                  ))}
                </div>
                <Option
                  label="Preview each leaf's output before it executes"
                  {...flag('previews')}
                />
                <Option label="Ask how it went at the end" {...flag('poll')} />
              </div>
            </Fold>
            <div className="actions">
              <button className="button primary">
                {submit.isPending ? 'Reading the repository…' : 'Start run'}
              </button>
              <Link href="/" className="button quiet">
                Back
              </Link>
            </div>
          </Form>
        </div>
      </main>
    </Page>
  );
}

/** An empty field is left out, so that the gateway's default applies. */
function requestOf(values: Values): RunRequest {
  const entries = Object.entries(values).flatMap(([name, value]): [string, unknown][] => {
    if (typeof value !== 'string') return [[name, value]];
    if (value.trim() === '') return [];
    return [[name, name in COUNTS || name.startsWith('budget') ? Number(value) : value.trim()]];
  });
  return { prompt: '', ...Object.fromEntries(entries) };
}
