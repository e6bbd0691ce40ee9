import type { Box, Point, Size, UiState } from '../../core/ui.ts';
import type { Guards } from './guards/guards.ts';

/** A part of the screen beside the main content. Without the exposure guard, the model is shown nothing of it. */
export interface Pane {
  kind: 'dialog' | 'frame' | 'window';
  title: string;
  text: string[];
}

/** Something on screen that can be acted on. */
export interface Control {
  /** The same for one element from one look to the next. */
  key: string;
  /** An ARIA role. */
  role: string;
  /** Empty where it has no label. */
  name: string;
  /** For one with no label: the text beside it. */
  beside?: string;
  value?: string;
  /** The guards go by `editable`, `password`, `focused`, `disabled` and `offscreen`. */
  states: UiState[];
  /** In the units of `click`. It may lie outside the screen. */
  box: Box;
  /** One of its observation's `panes`. */
  pane?: Pane;
}

/** All that a driver can see, unabridged. The guards decide how much of it the model gets. */
export interface Observation {
  title: string;
  /** An address, an app or a package. */
  location: string;
  /** The screen's, in the units of `click`. */
  size: Size;
  controls: Control[];
  text: string[];
  panes: Pane[];
  /** Work is under way: a progress bar, a busy state, a request that has not been answered. */
  busy: boolean;
}

/** Where keys would go now. */
export interface Focus {
  control?: Pick<Control, 'key' | 'role' | 'name' | 'states'>;
  /** The title of the window that has the keyboard, if that is not the one observed. */
  otherWindow?: string;
}

/** What a driver throws once its tab, window, app or device is gone. */
export class ResourceLost extends Error {}

/** How the agent sees and touches one surface. It checks nothing and waits for nothing: the guards do that. */
export interface Driver {
  observe(): Promise<Observation>;
  /** A PNG of the whole screen. */
  screenshot(): Promise<Buffer>;
  /** The control as it is now, or undefined if it has gone. */
  refresh(control: Control): Promise<Control | undefined>;
  /** Words for what would take a click at this point in the control's place; undefined if nothing is known to. */
  coverAt(point: Point, control: Control): Promise<string | undefined>;
  focus(): Promise<Focus>;
  /** Scrolls a control into view. */
  reveal(control: Control): Promise<void>;
  /** Brings the window that is observed to the front. */
  raise(): Promise<void>;

  click(point: Point): Promise<void>;
  /** Enters text where the focus is. */
  type(text: string): Promise<void>;
  /** A DOM key name, after any modifiers: `Enter`, `Control+a`. */
  press(chord: string): Promise<void>;
  /** Scrolls what is under a point by some pixels: down or right if positive. */
  scroll(at: Point, by: Point): Promise<void>;

  /** Throws `ResourceLost` if what is observed has gone. The lifecycle guard asks before each action and each look. */
  checkAlive(): Promise<void>;
  /** After a loss, moves to whatever is left, and says in a sentence where that is. Undefined if nothing is. */
  recover?(): Promise<string | undefined>;
  /** Aborted, with a sentence as its reason, when the user asks the agent to stop. */
  readonly stop?: AbortSignal;
  close(): void | Promise<void>;
}

/** Some guards have a part that only a driver can play, such as quoting text for a shell. */
export type Connect = (guards: Guards) => Promise<Driver>;
