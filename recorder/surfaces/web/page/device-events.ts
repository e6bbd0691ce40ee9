import { epochTime, report } from './channel.ts';
import { pressedTarget, scrolledElement, targetOf } from './elements.ts';
import { takeChange, takeSelection } from './fields.ts';
import type { HitKind } from './reports.ts';
import { reportScrollAround } from './scrolling.ts';
import type { Snapshots } from './snapshots.ts';

const HITS: Record<string, HitKind> = { pointerdown: 'pointer', wheel: 'wheel', keydown: 'key', textInput: 'text' };
/** The lab dates an input a little before the browser does. */
const TRANSIT_MS = 50;

/** Reports which element got each input of the pointer and keyboard, before any of the page's handlers runs. */
export class DeviceEvents {
  static readonly types = [...Object.keys(HITS), 'input', 'keyup', 'pointerup'];
  private readonly snapshots: Snapshots;
  private typingInto: Element | undefined;

  constructor(snapshots: Snapshots) {
    this.snapshots = snapshots;
  }

  handle(event: Event, element: Element): void {
    const isFile = element instanceof HTMLInputElement && element.type === 'file';
    const hit = event.type === 'input' && isFile ? 'upload' : HITS[event.type];
    if (!hit) {
      if (event.type === 'input') takeChange(element);
      takeSelection(element);
      return;
    }
    const typing =
      hit === 'text' || (event instanceof KeyboardEvent && (event.key.length === 1 || event.key === 'Shift'));
    const goesOn = typing && this.typingInto === element;
    this.typingInto = typing ? element : undefined;
    reportScrollAround(element);
    report({
      kind: 'hit',
      hit,
      time: epochTime(event.timeStamp),
      target:
        hit === 'pointer' ? pressedTarget(element) : targetOf(hit === 'wheel' ? scrolledElement(element) : element),
      before: goesOn ? undefined : this.snapshots.ifChangedSince(event.timeStamp - TRANSIT_MS),
      selection: hit === 'key' || hit === 'text' ? takeSelection(element) : undefined,
    });
  }
}
