import type { Step } from '../../core/steps.ts';
import type { Box, Point } from '../../core/ui.ts';
import type { RunDetail } from '../../server/api.ts';
import type { Store } from '../data/store.ts';
import type { Playhead } from './playhead.ts';

export type PictureKind = 'video' | 'before' | 'after';

/** How the screen is being looked at: what the picture and the inspector share. */
export type Lens = Store<{
  picture: PictureKind;
  /** The node that the inspector points at. */
  pointed?: { box: Box; label: string };
  /** Set while the inspector is open, for a press on the picture. */
  pickAt?: (point: Point) => void;
}>;

/** What every part of a run's view is given. */
export interface RunProps extends RunDetail {
  playhead: Playhead;
  lens: Lens;
}

export interface PanelProps extends RunProps {
  /** Undefined for the whole run. */
  step: Step | undefined;
}
