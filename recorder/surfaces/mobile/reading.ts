import type { Size, UiNode } from '../../../core/ui.ts';

/** One look at a phone's screen. */
export interface Reading {
  /** The app in front: on Android its activity, as PACKAGE/CLASS. */
  activity: string;
  /** The window with the focus: that app's, or something over it such as a menu or the lock screen. */
  focus: string;
  viewport: Size;
  /** The active window. */
  tree: UiNode;
  /** The windows over it, such as the keyboard and the system's bars, the topmost last. */
  overlays: UiNode[];
}
