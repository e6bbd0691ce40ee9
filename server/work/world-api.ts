import type { FaultKind } from '../../core/faults/catalogue.ts';
import type { NetworkMode } from '../../core/network.ts';
import type { TrustRequest } from '../../core/trust.ts';

/** What a replay changes of its run's world, as typed. What is empty or absent stays as it was in the run. */
export interface WorldSetup {
  network?: NetworkMode;
  pinClock?: string;
  pinRandom?: string;
  /** Counts in `live` mode only. */
  liveFrom?: string;
  /** One to a line, as `--fault` takes them. */
  faults?: string;
  /** Leaves out the run's own. */
  dropFaults?: boolean;
}

/** What a run allows, and what it was made with. */
export interface WorldPreview {
  network: NetworkMode;
  /** Why its requests cannot be answered from its recording. */
  noRecordedNetwork?: string;
  /** Whether it has pages whose network, clock and chance are the lab's to change. */
  hasPages: boolean;
  pinClock: string;
  pinRandom: string;
  modelSteps: number;
  /** Its own faults, in words. */
  faults: string[];
  /** The typed ones, in words. */
  added: string[];
  faultKinds: FaultKind[];
}

/** What going on with a campaign would do. */
export interface ResumePreview {
  /** How many runs it would make. */
  left: number;
  /** Where model traffic would go, in sentences. Empty where no model is called. */
  traffic: string[];
  /** What is no longer as it was for the earlier runs. */
  changes: string[];
  hostWarning?: string;
  liveWarning?: string;
  trust?: TrustRequest;
}
