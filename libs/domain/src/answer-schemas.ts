import type * as z from 'zod';
import {
  findingSchema,
  formsSchema,
  opinionSchema,
  previewSchema,
  refinementSchema,
  reportSchema,
  reviewSchema,
  scoutSchema,
  tierFitSchema,
} from './answers';
import { planSchema, replanSchema } from './plan/schema';
import { assessmentSchema, reportOrQuestionSchema } from './question/schema';
import { RECIPES } from './showcase/recipe';

/** Every shape of answer that a model is asked for, by the work that it ends. */
export const ANSWER_SCHEMAS: Record<string, z.ZodType> = {
  refine: refinementSchema,
  form: formsSchema,
  plan: planSchema,
  replan: replanSchema,
  decide: assessmentSchema,
  preview: previewSchema,
  probe: findingSchema,
  seams: reportSchema,
  exec: reportOrQuestionSchema,
  scout: scoutSchema,
  review: reviewSchema,
  opinion: opinionSchema,
  score: tierFitSchema,
  ...Object.fromEntries(
    Object.entries(RECIPES).map(([kind, shape]) => [`showcase ${kind}`, shape]),
  ),
};
