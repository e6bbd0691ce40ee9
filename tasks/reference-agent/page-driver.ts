import type { Point } from '../../core/ui.ts';

/** Something on screen that can be acted on. */
export interface Control {
  role: string;
  name: string;
  value?: string;
  states: string[];
  /** Brings it into view, and gives its centre. */
  centre(): Promise<Point>;
}

export interface Observation {
  title: string;
  location: string;
  controls: Control[];
  text: string[];
}

/** How the agent sees and touches one surface. */
export interface Driver {
  observe(): Promise<Observation>;
  click(point: Point): Promise<void>;
  /** Enters text where the focus is. */
  type(text: string): Promise<void>;
  /** A DOM key name, after any modifiers: `Enter`, `Control+a`. */
  press(chord: string): Promise<void>;
  /** Down if positive. */
  scroll(pixels: number): Promise<void>;
  close(): void;
}
