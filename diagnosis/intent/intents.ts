import type { Step } from '../../core/steps.ts';
import type { Point } from '../../core/ui.ts';
import { callsOf, type Call } from './calls.ts';
import { isFields, type Fields } from '../../core/json.ts';
import { textField, valuesOf } from './json.ts';
import { verbOf, type Verb } from './verbs.ts';

/** How a call picks out its element. It may do so in several ways at once. */
export interface Aim {
  /** An index or id, to be looked up in the prompt's element list. */
  ref?: string;
  selector?: string;
  /** The element's name, or a description that holds it. */
  words?: string;
  /** In the model's own coordinates. */
  point?: Point;
}

export interface Intent extends Call {
  verb: Verb;
  aim: Aim;
}

const REF_FIELD = /^(element|elem|el|node|target|item|mark|highlight)?_?(index|idx|ref|id|uid|bid|number|num|n|i)$/i;
const LOOSE_FIELDS = ['element', 'target', 'el', 'node', 'mark', 'label', 'handle', 'field'];
const SELECTOR_FIELDS = ['selector', 'css', 'css_selector', 'xpath', 'locator'];
const NAME_FIELDS = ['name', 'element_name', 'button_text', 'link_text', 'aria_label', 'accessible_name'];
const DESCRIPTION_FIELDS = ['element_description', 'description', 'describe'];
const POINT_FIELDS = [
  'coordinate',
  'coordinates',
  'coords',
  'point',
  'position',
  'location',
  'xy',
  'element',
  'target',
];
/** `7`, `e12`, `@e12`, `0-76`, `1_4`, `[7]`, `btn-3` */
const REF_FORM = /^[[@#]?([a-z]{0,4}[-_]?\d+(?:[-_e]\d+)?)\]?$/i;

export function intentsOf(step: Step): Intent[] {
  return callsOf(step).map((call) => {
    const aim = aimOf(call.args, verbOf(call.name));
    return { ...call, aim, verb: verbFor(call, aim) };
  });
}

/** A bare `press` is for a key, unless it is aimed and names none. */
function verbFor({ name, args }: Call, { ref, selector, words, point }: Aim): Verb {
  const verb = verbOf(name);
  const namesKey = valuesOf(args, ['key', 'keys', 'key_comb', 'text', 'value', 'arguments']).length > 0;
  return verb === 'key' && !/key|enter/i.test(name) && !namesKey && (ref ?? selector ?? words ?? point)
    ? 'click'
    : verb;
}

function aimOf(outer: Fields, verb: Verb): Aim {
  const args = { ...outer, ...valuesOf(outer, ['target', 'element']).find(isFields) };
  const refs = Object.entries(args).flatMap(([field, value]) => (REF_FIELD.test(field) ? [value] : []));
  const loose = valuesOf(args, LOOSE_FIELDS);
  const given = [...refs, ...loose.filter((value) => typeof value === 'number' || isRef(value))].find(
    (value) => typeof value === 'number' || (typeof value === 'string' && value !== ''),
  );
  const ref = typeof given === 'string' || typeof given === 'number' ? String(given).trim() : undefined;
  const phrases = loose.filter((value): value is string => typeof value === 'string' && !isRef(value));
  return {
    ref: ref && (REF_FORM.exec(ref)?.[1] ?? ref),
    selector: textField(args, SELECTOR_FIELDS) ?? phrases.find(isSelector),
    words:
      // The `text` of any other verb is what it enters.
      textField(args, verb === 'click' ? [...NAME_FIELDS, 'text'] : NAME_FIELDS) ??
      phrases.find((phrase) => !isSelector(phrase)) ??
      textField(args, DESCRIPTION_FIELDS),
    point: [args, ...valuesOf(args, POINT_FIELDS)].map(pointOf).find(Boolean),
  };
}

function isRef(value: unknown): boolean {
  return typeof value === 'string' && REF_FORM.test(value);
}

function isSelector(phrase: string): boolean {
  return /^([a-z]*[#.[][\w-]|\/\/|(text|css|xpath|role)=)/.test(phrase);
}

function pointOf(value: unknown): Point | undefined {
  let pair: unknown[] = [];
  if (isFields(value)) pair = valuesOf(value, ['x', 'y', 'coordinate_x', 'coordinate_y']);
  else if (Array.isArray(value)) pair = value;
  else if (typeof value === 'string') pair = /^[[(]?([\d.]+), ?([\d.]+)[\])]?$/.exec(value)?.slice(1) ?? [];
  const [x, y] = pair.map((part) => (typeof part === 'number' || typeof part === 'string' ? Number(part) : NaN));
  return pair.length === 2 && x !== undefined && y !== undefined && Number.isFinite(x + y) ? { x, y } : undefined;
}
