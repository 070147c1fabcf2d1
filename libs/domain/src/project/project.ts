/** What a repository says of itself in `.echelon.yml`. */
export interface Project {
  /** Null where it says nothing, and the refining step works it out. */
  setup: string[] | null;
  checks: string[] | null;
  /** What its checks need to themselves, such as a display. */
  resources: string[];
  /** Paths that no agent may change. */
  protected: string[];
}

export const NO_PROJECT: Project = { setup: null, checks: null, resources: [], protected: [] };
