import type { ShowcaseRequest } from '../plan/schema';

/** A developer preview that has been built. Its files are stored under its step. */
export interface Showcase {
  kind: ShowcaseRequest['kind'];
  stepId: string;
  commit: string;
  title: string;
}
