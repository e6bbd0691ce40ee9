// What passes between the lab and its scripts in a page. Both sides import this file, so it uses no DOM and no Node.
import type { Input } from '../../../../core/input.ts';
import type { ElementQuery } from '../../../../core/oracle.ts';
import type { Box, Size, Target, UiNode } from '../../../../core/ui.ts';

/** The isolated world that the probe runs in, out of the page's reach. */
export const PROBE_WORLD = 'failure-lab';
export const PROBE_GLOBAL = 'faillabProbe';
export const PROBE_BINDING = 'faillabReport';
export const DOM_BINDING = '__faillabDom';
/** Heads a report that is sent through the console, the one channel that says which script was running. */
export const TRACED_REPORT = 'failure-lab:traced';

/** In a frame's own tree, an iframe carries the id of the frame that it holds. */
export interface FrameNode extends UiNode {
  frame?: string;
  children?: FrameNode[];
}

export interface FrameSnapshot {
  /** How long ago the page began to change. */
  lagMs: number;
  /** Since the Unix epoch. */
  time: number;
  location: string;
  title: string;
  viewport: Size;
  tree: FrameNode;
  /** Where each child frame's content lies, and the path of the element that holds it. */
  frames: Record<string, { box: Box; path: string[] }>;
}

export interface PageFile {
  name: string;
  mime: string;
  base64: string;
}
/** Heads the `url` of the `resource` event that holds a file which a script put into a field. */
export const UPLOAD_SCHEME = 'upload:';

export type HitKind = 'pointer' | 'wheel' | 'key' | 'text' | 'upload' | 'focus';

export type Report =
  | { kind: 'snapshot'; snapshot: FrameSnapshot }
  | {
      kind: 'hit';
      hit: HitKind;
      time: number;
      target: Target;
      /** The screen just before, where the last snapshot no longer shows that. */
      before?: FrameSnapshot;
      /** The field's selection, where something other than an input has moved it. */
      selection?: [number, number];
    }
  | { kind: 'scroll'; target: Target; left: number; top: number }
  | { kind: 'focus'; target: Target | null }
  | { kind: 'value'; time: number; target: Target }
  | ({ kind: 'file' } & PageFile)
  /** A field changed while one of the agent's scripts was running. */
  | ({ kind: 'scripted' } & TracedReport);

/** Something that a script did. Whether it was the agent's or the page's, only the stack can say. */
export interface TracedReport {
  inputs: Input[];
  target: Target | null;
}

/** The element is in another frame, and this much of its path is left. */
export interface Elsewhere {
  frame: string;
  path: string[];
}

/** What the lab may ask of the probe in each frame. */
export interface ProbeApi {
  flush(): void;
  /** Brackets an agent's script that may set fields and fire no event. */
  watchFields(on: boolean, assigned?: boolean): void;
  visibleText(): { text: string; frames: string[] };
  find(query: ElementQuery): { matches: Target[]; frames: string[] };
  route(path: string[]): Elsewhere | 'here' | 'missing';
  perform(input: Input, path: string[], files: PageFile[]): void;
}
