import type { Input } from '../../core/input.ts';
import type { XAddress } from '../../tasks/linux-desktop/x11/connection.ts';
import type { AdbTap } from '../taps/adb/adb-tap.ts';
import type { CdpTap } from '../taps/cdp/cdp-tap.ts';
import type { LayoutLog } from './desktop/layout.ts';
import type { Phone } from './mobile/android/phones.ts';
import type { Browser } from './web/browser.ts';

/** Where inputs pass before the screen gets them. */
export interface InputGate {
  /** The input waits for it. */
  beforeInput?: (input: Input) => Promise<void>;
}

export interface WebReach {
  browser: Browser;
  tap: CdpTap;
  gate: InputGate;
}

/** A private display only. It has no gate: X shows the lab an input once it has been delivered. */
export interface DesktopReach {
  address: XAddress;
  layouts: LayoutLog;
  /** The process group of the task's app. */
  appGroup: number | undefined;
}

export interface AndroidReach extends Phone {
  tap: AdbTap;
  gate: InputGate;
  /** The task's `start.app`. */
  app: string | undefined;
}

/** The parts of a surface that faults work on. */
export type Reach =
  ({ on: 'web' } & WebReach) | ({ on: 'desktop' } & DesktopReach) | ({ on: 'android' } & AndroidReach);
