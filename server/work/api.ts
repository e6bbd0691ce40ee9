export interface WorkCalls {
  /** The folder that the lab was started in. */
  workingFolder(): string;
}

export type WorkTopic = 'jobs';
