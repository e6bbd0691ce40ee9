import type { Input } from '../../../../core/input.ts';
import type { Box, Size } from '../../../../core/ui.ts';
import type { XAddress } from '../../../../tasks/linux-desktop/x11/connection.ts';
import type { Native } from '../native.ts';

/** What the lab may ask of the worker, and what each request resolves to. */
export interface Requests {
  /** Gives the screen's size. `x11` is absent on macOS and Windows. */
  open(options: { x11?: XAddress; isPrivate: boolean }): Size;
  /** `handle`: the live window that the input is addressed to. */
  send(options: { input: Input; native: Native; handle?: number }): void;
  windows(options: object): { windows: { handle: number; title: string; box: Box }[]; active?: number };
  /** Lets go of every key and button, and puts the keyboard's layout back. */
  release(options: object): void;
}

export type Request = {
  [K in keyof Requests]: { id: number; name: K; options: Parameters<Requests[K]>[0] };
}[keyof Requests];

export interface Response {
  id: number;
  result?: unknown;
  error?: string;
}
