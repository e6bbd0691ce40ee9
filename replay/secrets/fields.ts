import type { RunEvent } from '../../core/events.ts';
import { isFields, type Fields } from '../../core/json.ts';
import { HIDDEN } from '../../core/secrets.ts';
import type { Target } from '../../core/ui.ts';
import type { Typing } from './keystrokes.ts';
import { isPasswordField } from './passwords.ts';
import { isStandIn, type Secret } from './secret.ts';

/** A field is read, and the DOM written out, up to this long after a key. */
export const TYPING_LAG_MS = 2000;
const RRWEB_INPUT = 5;
const KEY_DETAILS = ['key', 'code', 'keyCode', 'charCode', 'which', 'data'];

type Element = Pick<Target, 'role' | 'name' | 'id' | 'states' | 'value'>;

/** Hides what fields hold of a secret that is not yet whole, and so cannot be looked for. */
export class FieldHider {
  private readonly secrets: readonly Secret[];
  private readonly typedInto = new Map<string, { from: number; values: string[] }>();

  constructor(secrets: readonly Secret[], typings: readonly Typing[]) {
    this.secrets = secrets;
    for (const { from, names, fields } of typings) {
      const values = secrets.filter(({ name }) => names.includes(name)).map(({ value }) => value);
      for (const identity of new Set(fields.map(identityOf))) {
        const known = this.typedInto.get(identity) ?? { from, values: [] };
        this.typedInto.set(identity, { from: known.from, values: [...known.values, ...values] });
      }
    }
  }

  /** Whether an element holds a password, or some of a secret that was typed into it. */
  holds(element: Element, t: number): boolean {
    const { value, name } = element;
    if (!value) return false;
    return this.shown(element, t) !== value || (isPasswordField(element) && value !== name);
  }

  /** Whether a typed text holds all of a secret or a stand-in, and so is redacted as any other. */
  isWhole(text: string): boolean {
    return isStandIn(text) || this.secrets.some(({ value }) => text.includes(value));
  }

  /** `target`: the element that got it, where it is an input. */
  inEvent(event: RunEvent, target: Target | undefined): RunEvent {
    const copy = structuredClone(event);
    this.inElements(copy, event.t);
    if (copy.type !== 'input' || !target) return copy;
    const { input } = copy;
    if (input.kind === 'fill') input.value = this.shown({ ...target, value: input.value }, event.t);
    const init = input.kind === 'dispatch' && isPasswordField(target) ? input.init : undefined;
    if (init && [init.key, init.data].some((typed) => typeof typed === 'string' && [...typed].length === 1))
      for (const detail of KEY_DETAILS)
        if (detail in init) init[detail] = typeof init[detail] === 'string' ? HIDDEN : 0;
    return copy;
  }

  /** Changes the elements of a tree or an event in place, and says whether it did. */
  inElements(value: unknown, t: number): boolean {
    let changed = false;
    forEachObject(value, (fields) => {
      if (!isElement(fields) || !fields.value) return;
      const shown = this.shown(fields, t);
      changed ||= shown !== fields.value;
      fields.value = shown;
    });
    return changed;
  }

  /** The same for rrweb's events. rrweb has already made a star of each character of a password. */
  inDom(events: unknown, growing: Map<unknown, string[]>): boolean {
    let changed = false;
    forEachObject(events, (fields) => {
      const [holder, key] = fields.source === RRWEB_INPUT ? [fields, 'text'] : [fields.attributes, 'value'];
      const value = isFields(holder) ? holder[key] : undefined;
      if (!isFields(holder) || typeof value !== 'string') return;
      holder[key] = /^\*+$/.test(value) ? HIDDEN : withoutParts(value, growing.get(fields.id) ?? []);
      changed ||= holder[key] !== value;
    });
    return changed;
  }

  /** Adds the rrweb ids of the fields that come to hold a whole secret. */
  findGrowing(events: unknown, growing: Map<unknown, string[]>): void {
    forEachObject(events, ({ source, id, text }) => {
      if (source !== RRWEB_INPUT || typeof text !== 'string') return;
      const held = this.secrets.filter(({ value }) => text.includes(value)).map(({ value }) => value);
      if (held.length > 0) growing.set(id, [...new Set([...(growing.get(id) ?? []), ...held])]);
    });
  }

  private shown(element: Element, t: number): string {
    const { value = '' } = element;
    if (isPasswordField(element)) {
      const harmless = !value || value === element.name || isStandIn(value);
      return harmless || this.secrets.some((secret) => secret.value === value) ? value : HIDDEN;
    }
    const typed = this.typedInto.get(identityOf(element));
    return typed && t >= typed.from ? withoutParts(value, typed.values) : value;
  }
}

/** A secret's first letter counts only at the end of a value, where the caret is. */
function withoutParts(value: string, secrets: string[]): string {
  return secrets.reduce((text, secret) => {
    if (text.includes(secret)) return text;
    // One of a row of boxes that take a character each.
    if (text.length === 1 && secret.includes(text)) return HIDDEN;
    for (let length = secret.length - 1; length > 0; length--) {
      const at = text.lastIndexOf(secret.slice(0, length));
      const ends = at + length === text.trimEnd().length && !/\w/.test(text.charAt(at - 1));
      if (at !== -1 && (length >= 3 || ends))
        return text.slice(0, at) + HIDDEN + text.slice(at + length).replace(/^\S+/, '');
    }
    return text;
  }, value);
}

function identityOf({ id, role, name }: Element): string {
  return JSON.stringify(id ?? [role, name]);
}

function isElement(fields: Fields): fields is Fields & Element {
  return typeof fields.role === 'string' && typeof fields.name === 'string' && typeof fields.value === 'string';
}

function forEachObject(root: unknown, visit: (fields: Fields) => void): void {
  const waiting = [root];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (isFields(value)) visit(value);
    if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) waiting.push(inner);
  }
}
