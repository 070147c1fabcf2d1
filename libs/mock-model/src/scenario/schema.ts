import {
  assessmentSchema,
  estimateSchema,
  findingSchema,
  formSchema,
  goalSchema,
  SHOWCASE_KINDS,
  streamSchema,
  tierFitSchema,
} from '@echelon/domain';
import * as z from 'zod';
import { faultFields, latencySchema, pageFields } from '../reply';

const STEPS = [
  ...['refine', 'form', 'plan', 'replan', 'decide', 'probe', 'preview'],
  ...['seams', 'exec', 'check', 'review', 'showcase', 'score'],
] as const;

/** An object whose complaint about an unknown field lists the known ones. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `Unknown field "${issue.keys.join('", "')}". Use ${Object.keys(shape).join(', ')}`
        : undefined,
  });
}

const byStep = (value: z.ZodNumber): z.ZodType<Partial<Record<string, number>>> =>
  fields(Object.fromEntries(STEPS.map((step) => [step, value.optional()])));

const text = z.string().regex(/\S/, 'Write some text, or leave the field out');
const files = z.record(z.string().min(1), z.string());

const pace = {
  latencyMs: byStep(latencySchema).optional(),
  streamMs: byStep(latencySchema).optional(),
  outputTokens: byStep(z.int().min(0)).optional(),
};

const writes = z.record(z.string().min(1), z.string().nullable());

const askSchema = fields({
  question: text,
  options: z.array(text).min(1).optional(),
  paths: z.array(text).optional(),
  write: writes.optional(),
  // The product checks it, so that a scenario can script a bad one.
  assessment: z.partialRecord(assessmentSchema.keyof(), z.unknown()).optional(),
});

const attemptSchema = fields({
  study: z.array(text).optional(),
  scouts: z.array(text).optional(),
  turns: z.array(text).optional(),
  asks: z.array(askSchema).optional(),
  run: z.array(text).optional(),
  write: writes.optional(),
  fix: files.optional(),
  review: z.enum(['approve', 'trivial', 'substantive', 'wrong-approach']).optional(),
  feedback: text.optional(),
  waive: text.optional(),
  rebrief: text.optional(),
  beyondTier: z.boolean().optional(),
  objections: z.record(text, text).optional(),
  blocked: text.optional(),
  summary: text.optional(),
});

const riskSchema = fields({
  probe: z.enum(['poc', 'research']).nullable(),
  impact: findingSchema.shape.impact.optional(),
  description: text.optional(),
  report: text.optional(),
  searches: z.array(fields(pageFields)).optional(),
});

const questionSchema = fields({
  question: text,
  recommended: text,
  reason: text.optional(),
  alternatives: z.array(text).optional(),
  kind: formSchema.shape.kind.optional(),
});

const goalFields = fields({
  ...goalSchema.partial().shape,
  setup: z.array(text).optional(),
  checks: z.array(text).optional(),
  targets: z.array(text).optional(),
  // Without its default, which would wipe the assumptions that a revised goal leaves alone.
  assumptions: goalSchema.shape.assumptions.unwrap().optional(),
});

const showcaseSchema = fields({
  kind: z.enum(SHOWCASE_KINDS),
  brief: text.optional(),
  run: z.array(text).optional(),
  // The product checks them, so that a scenario can script a bad one.
  recipes: z.array(z.record(z.string(), z.unknown())).min(1).optional(),
});

// Duplicate keys, cycles and stray paths pass, so that a scenario can script a bad plan.
const nodeFields = {
  title: text.optional(),
  brief: text.optional(),
  summary: text.optional(),
  preview: text.optional(),
  tier: text.optional(),
  estimate: fields(estimateSchema.shape).optional(),
  owns: z.array(text).optional(),
  dependsOn: z.array(text).optional(),
  checks: z.array(text).optional(),
  review: z.boolean().optional(),
  reviewTier: text.optional(),
  reviewers: z.array(text).optional(),
  resources: z.array(text).optional(),
  reads: z.array(text).optional(),
  approval: z.boolean().optional(),
  approvalPolicy: text.optional(),
  showcase: showcaseSchema.optional(),
  covers: z.array(z.int()).optional(),
  redo: z.array(text).optional(),
  stream: fields(streamSchema.partial().shape).optional(),
  seams: files.optional(),
  seamsChecks: z.array(text).optional(),
  risks: z.array(riskSchema).optional(),
  attempts: z.array(attemptSchema).min(1, 'List an attempt, or leave the field out').optional(),
  fanOut: z.int().min(1).max(1000).optional(),
  ...pace,
};

export interface ScenarioNode extends z.infer<z.ZodObject<typeof nodeFields>> {
  key?: string;
  children?: ScenarioNode[];
  revised?: ScenarioNode;
}

const keySchema = z
  .string('Give each child a key, such as "api"')
  .regex(/^[a-z0-9-]+$/, 'Use only lower-case letters, digits and dashes');

function nodeSchema(key: z.ZodType<string | undefined>): z.ZodType<ScenarioNode> {
  return fields({
    key,
    ...nodeFields,
    children: z
      .array(z.lazy(() => childSchema))
      .min(1, 'List a child, or leave the field out for a leaf')
      .optional(),
    revised: z.lazy(() => revisedSchema).optional(),
  }).refine((node) => !(node.fanOut && node.children), {
    path: ['fanOut'],
    error: 'It makes up the children itself. Remove either fanOut or children',
  });
}

const childSchema: z.ZodType<ScenarioNode> = nodeSchema(keySchema);
const revisedSchema: z.ZodType<ScenarioNode> = nodeSchema(keySchema.optional());

const faultSchema = fields({
  step: z.enum(STEPS).optional(),
  node: text.optional(),
  model: text.optional(),
  times: z.int().min(1).nullable().optional(),
  ...faultFields,
}).refine(
  (fault) => [fault.status, fault.stream, fault.stopReason].filter(Boolean).length === 1,
  'Give exactly one of status, stream and stopReason',
);

export const scenarioSchema = fields({
  prompt: z.string('Give the request to run').regex(/\S/, 'Give the request to run'),
  /** Run input, which the gateway checks. */
  options: z.record(z.string(), z.unknown()).optional(),
  files: files.optional(),
  goal: goalFields.optional(),
  questions: z.array(questionSchema).optional(),
  revisedGoal: goalFields.optional(),
  misfits: z.array(fields(tierFitSchema.shape.misfits.element.shape)).optional(),
  faults: z.array(faultSchema).optional(),
  ...pace,
  root: nodeSchema(z.never('The root has no key. Remove it').optional()),
});

export type Scenario = z.infer<typeof scenarioSchema>;
export type ScenarioAttempt = z.infer<typeof attemptSchema>;
export type ScenarioQuestion = z.infer<typeof questionSchema>;
export type ScenarioRisk = z.infer<typeof riskSchema>;
export type ScenarioFault = z.infer<typeof faultSchema>;
export type ScenarioAsk = z.infer<typeof askSchema>;
