import type { Input } from '../../../../core/input.ts';
import { report, reportTraced } from './channel.ts';
import { pressedTarget, targetOf } from './elements.ts';
import { FIELDS, settingOf, takeChange } from './fields.ts';
import { reportScrollAround } from './scrolling.ts';
import type { Snapshots } from './snapshots.ts';

const DISPATCHED =
  'input change keydown keypress keyup mousedown mouseup pointerdown pointerup dblclick contextmenu mouseover blur';
const INIT_KEYS = 'bubbles cancelable composed key code keyCode button clientX clientY ctrlKey altKey shiftKey metaKey';

interface NavigateEvent extends Event {
  navigationType: string;
  destination: { url: string; sameDocument: boolean };
}

/** Reports what scripts do to the page, leaving out whatever merely follows from an earlier event. */
export class ScriptEvents {
  static readonly types = ['click', 'submit', 'formdata', 'focusin', 'beforeinput', ...DISPATCHED.split(' ')];
  private readonly snapshots: Snapshots;
  private recent: Event[] = [];
  /** What has been reported since a script last returned to the browser. */
  private turn: { clicked?: Element; set?: Element; submitted?: boolean; handled?: boolean } = {};
  private assigned = false;
  private typedInto: Element | undefined;

  constructor(snapshots: Snapshots) {
    this.snapshots = snapshots;
  }

  watchFields(on: boolean, assigned = false): void {
    if (on) {
      this.snapshots.flush();
      this.snapshots.fields().forEach(takeChange);
    } else this.reportFields();
    this.snapshots.watchingFields = on;
    this.assigned = assigned;
  }

  /** Whether any field has been set since the watch began. */
  private reportFields(): boolean {
    const changed =
      this.snapshots.watchingFields && !this.turn.handled ? this.snapshots.fields().filter(takeChange) : [];
    for (const field of changed) {
      this.remember({ set: field });
      report({ kind: 'scripted', inputs: [settingOf(field, this.assigned)], target: targetOf(field) });
      this.snapshots.changed();
    }
    return changed.length > 0;
  }

  /** The page's handlers are about to run, and what they do to fields is not the agent's doing. */
  private beforeHandlers(): void {
    if (this.reportFields()) this.snapshots.watchingFields = false;
    if (!this.snapshots.watchingFields) return;
    // This may be the page's own event, with the agent's script yet to come. Frameworks render in a microtask.
    this.remember({ handled: true });
    queueMicrotask(() => queueMicrotask(() => this.snapshots.fields().forEach(takeChange)));
  }

  handle(event: Event, element: Element): void {
    const nested = this.isNested();
    this.recent.push(event);
    if (event.type === 'beforeinput') this.typedInto = element;
    if (nested || !this.mayBeScripted(event, element)) return;
    const changesField = event.type === 'input' || event.type === 'change';
    if (event.type !== 'focusin') this.beforeHandlers();
    const submits = event.type === 'submit' || event.type === 'formdata';
    if (event.type === 'click' || submits) this.snapshots.flush();
    reportScrollAround(element);

    const inputs = changesField ? this.changeOf(element) : [];
    inputs.push(inputOf(event));
    if (event.type === 'click') this.remember({ clicked: element });
    if (submits) this.remember({ submitted: true });
    // The path stays that of the very element, for a replay to send the same event to.
    const target = targetOf(element);
    const named = event.type === 'click' ? pressedTarget(element) : target;
    reportTraced({ inputs, target: { ...named, path: target.path } });
  }

  handleNavigate(event: Event): void {
    const { navigationType, destination } = event as NavigateEvent;
    if (this.isNested() || this.turn.clicked || this.turn.submitted || window !== top) return;
    this.beforeHandlers();
    if (navigationType === 'reload') reportTraced({ inputs: [{ kind: 'history', delta: 0 }], target: null });
    else if (navigationType !== 'traverse' && (!destination.sameDocument || destination.url.includes('#'))) {
      reportTraced({ inputs: [{ kind: 'navigate', url: destination.url }], target: null });
    }
  }

  /** Whether a handler of some other event is running, so that this is the page's answer to that one. */
  private isNested(): boolean {
    this.recent = this.recent.filter(({ eventPhase }) => eventPhase !== Event.NONE);
    return this.recent.length > 0;
  }

  private mayBeScripted(event: Event, element: Element): boolean {
    const { clicked } = this.turn;
    switch (event.type) {
      case 'beforeinput':
        return false;
      case 'focusin':
        return true;
      case 'submit':
        return !clicked;
      case 'formdata':
        return !clicked && !this.turn.submitted;
      case 'click':
        return !event.isTrusted && !(clicked && clicked !== element && clicked.closest('label')?.control === element);
      case 'input': {
        // execCommand makes a trusted input event, with no beforeinput ahead of it.
        const typed = this.typedInto === element;
        this.typedInto = undefined;
        return !event.isTrusted || (event instanceof InputEvent && !typed);
      }
      default:
        return !event.isTrusted;
    }
  }

  private changeOf(field: Element): Input[] {
    if (!field.matches(FIELDS)) return [];
    // Choosing the option that is already chosen is still a choice.
    const changed = takeChange(field) || (field instanceof HTMLSelectElement && this.turn.set !== field);
    this.remember({ set: field });
    return changed ? [settingOf(field)] : [];
  }

  private remember(fact: ScriptEvents['turn']): void {
    Object.assign(this.turn, fact);
    queueMicrotask(() => (this.turn = {}));
  }
}

function inputOf(event: Event): Input {
  if (event.type === 'click') return { kind: 'activate' };
  if (event.type === 'focusin') return { kind: 'focus' };
  // form.submit() fires no other event while its script is running.
  if (event.type === 'formdata') return { kind: 'submit', direct: true };
  if (event.type === 'submit' && event.isTrusted) return { kind: 'submit' };
  const init = INIT_KEYS.split(' ').flatMap((key): [string, unknown][] => {
    const value: unknown = Reflect.get(event, key);
    return value ? [[key, value]] : [];
  });
  return { kind: 'dispatch', event: event.type, init: Object.fromEntries(init) };
}
