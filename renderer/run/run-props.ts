import type { Step } from '../../core/steps.ts';
import type { RunDetail } from '../../server/api.ts';
import type { Playhead } from './playhead.ts';

/** What every part of a run's page is given. */
export interface RunProps extends RunDetail {
  playhead: Playhead;
}

export interface PanelProps extends RunProps {
  /** Undefined for the whole run. */
  step: Step | undefined;
}
