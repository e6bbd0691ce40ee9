import type { EventOf } from '../../../core/events.ts';
import type { Sink } from '../../sink.ts';
import { windowAt, type DesktopWindow, type LayoutLog } from './layout.ts';
import type { Native } from './native.ts';

type Seen = Pick<EventOf<'input'>, 't' | 'input' | 'via' | 'by'> & { native?: Native };

export interface LoggedInput extends Seen {
  id: number;
  window?: DesktopWindow;
}

/** Records each input with the window that got it. */
export class InputLog {
  readonly listeners: ((logged: LoggedInput) => void)[] = [];
  count = 0;
  /** Until the start screen is ready, input is no part of the run. */
  begun = false;
  private readonly layouts: LayoutLog;
  private readonly sink: Sink;

  constructor(layouts: LayoutLog, sink: Sink) {
    this.layouts = layouts;
    this.sink = sink;
  }

  /** `to`: the window that it was addressed to, where it did not go by the pointer or the focus. */
  add(seen: Seen, to?: DesktopWindow): void {
    if (!this.begun) return;
    const layout = this.layouts.at(seen.t);
    const window = to ?? ('x' in seen.input ? windowAt(layout, seen.input) : layout.active);
    const native = { ...seen.native, ...(layout.menus.length > 0 && { menu: true }) };
    const kept = Object.values(native).some(Boolean) ? native : undefined;
    const id = this.sink.emit({ type: 'input', ...seen, window: window?.id, native: kept });
    this.count++;
    for (const listener of this.listeners) listener({ ...seen, id, window });
  }
}
