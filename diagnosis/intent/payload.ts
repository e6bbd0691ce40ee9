import type { Fields } from '../../core/json.ts';
import { isAimed } from './aim.ts';
import type { Intent } from './intents.ts';
import { valuesOf, wordsOf } from './json.ts';

// What a call asks to have delivered, as against where.

const OPTION_FIELDS = ['option', 'options', 'values', 'value', 'text', 'choice'];
const AMOUNT_FIELDS = ['pixels', 'px', 'amount', 'scroll_amount', 'distance', 'magnitude', 'delta', 'offset', 'by'];
/** Fewer than this are lines, notches or pages. */
const LEAST_PIXELS = 50;

const KEY_ALIASES: Record<string, string> = {
  ctrl: 'control',
  ctl: 'control',
  // Tools rightly give a Mac's shortcuts to Control elsewhere.
  meta: 'control',
  cmd: 'control',
  command: 'control',
  super: 'control',
  win: 'control',
  controlormeta: 'control',
  option: 'alt',
  return: 'enter',
  kpenter: 'enter',
  esc: 'escape',
  del: 'delete',
  spacebar: 'space',
  pgup: 'pageup',
  prior: 'pageup',
  pgdn: 'pagedown',
  next: 'pagedown',
  goback: 'back',
  gohome: 'home',
};
const MODIFIERS = new Set(['control', 'alt', 'shift']);

/** The first string among some fields; else among a list of bare arguments, as in `method: "fill", arguments: ["hi"]`. */
function stringIn(args: Fields, names: string[]): string | undefined {
  const [value] = valuesOf(args, [...names, 'arguments', 'args']).filter((each) => typeof each !== 'boolean');
  const only: unknown = Array.isArray(value) && value.length === 1 ? value[0] : value;
  return typeof only === 'string' || typeof only === 'number' ? String(only) : undefined;
}

export function textAsked({ args }: Intent): string | undefined {
  return stringIn(args, ['text']);
}

export function optionAsked({ args }: Intent): string | undefined {
  return stringIn(args, OPTION_FIELDS);
}

export function addressAsked({ args }: Intent): string | undefined {
  return stringIn(args, ['url', 'address', 'href', 'link']);
}

/** Whether typing is to take the place of what the field holds; undefined if neither the call nor its tool says. */
export function replaces({ name, args }: Intent, description = ''): boolean | undefined {
  const [flag] = valuesOf(args, [
    'clear',
    'replace',
    'overwrite',
    'clear_first',
    'clear_before_typing',
    'clear_existing',
  ]);
  if (typeof flag === 'boolean') return flag;
  if (valuesOf(args, ['append']).includes(true) || /\b(append|kept|keeps|not|without)\b/i.test(description))
    return false;
  return (
    /\b(fill|set|replace|overwrite)\b/.test(wordsOf(name).join(' ')) ||
    /\b(replac|overwrit|clear)/i.test(description) ||
    undefined
  );
}

/** A key with its modifiers, in one spelling whoever wrote it. */
export interface Chord {
  key: string;
  modifiers: string[];
}

export function chordOf(written: string): Chord {
  const names = written.split(/(?<=\w) ?[+-] ?(?=.)/).map((part) => {
    const name =
      part === ' ' ? 'space' : part.length === 1 ? part.toLowerCase() : part.toLowerCase().replace(/_[lr]$|[_ ]/g, '');
    const bare = name.replace(/^(arrow|keycode|key|digit)(?=.)/, '');
    return Object.hasOwn(KEY_ALIASES, bare) ? (KEY_ALIASES[bare] as string) : bare;
  });
  return { key: names.at(-1) ?? '', modifiers: [...new Set(names.slice(0, -1))].sort() };
}

/** Undefined where the call asks for anything but one key with its modifiers. */
export function chordAsked({ args }: Intent): Chord | undefined {
  const [value] = valuesOf(args, ['key', 'arguments']);
  const [held] = valuesOf(args, ['modifiers']);
  const parts: unknown[] = [held ?? [], value].flat();
  if (!parts.every((part) => typeof part === 'string' && part !== '')) return undefined;
  const chord = chordOf(parts.join('+').replace(/(?<=\w) +(?=\w)/g, '+'));
  return chord.modifiers.every((name) => MODIFIERS.has(name)) && !MODIFIERS.has(chord.key) ? chord : undefined;
}

export interface ScrollAsked {
  axis: 'x' | 'y';
  /** Positive is down or to the right. Undefined where the call does not make it plain. */
  sign?: number;
  pixels?: number;
}

export function scrollAsked({ name, args, aim }: Intent): ScrollAsked | undefined {
  const number = (names: string[]): number | undefined =>
    valuesOf(args, names)
      .map((value) => (typeof value === 'string' ? Number(value.replace(/px$/, '')) : value))
      .find((value): value is number => typeof value === 'number' && Number.isFinite(value) && value !== 0);
  const [dx, dy] = [number(['dx', 'delta_x', 'scroll_x']), number(['dy', 'delta_y', 'scroll_y'])];
  const [down] = valuesOf(args, ['down']);
  // Under a name that we do not know, the only number is the distance: `down_by`.
  const numbers = Object.entries(args).filter(([, value]) => typeof value === 'number' && value > 0);
  const [lone] =
    numbers.length === 1 && !isAimed(aim) && !/time|ms|sec|duration|percent/i.test(numbers[0]?.[0] ?? '')
      ? numbers
      : [];
  const said = [stringIn(args, ['direction']) ?? '', ...wordsOf(`${name} ${lone?.[0] ?? ''}`)].join(' ');
  const direction =
    /\b(up|down|left|right)\b/i.exec(said)?.[1]?.toLowerCase() ??
    (typeof down === 'boolean' ? (down ? 'down' : 'up') : undefined);
  const amount = dy ?? dx ?? number(AMOUNT_FIELDS) ?? (lone && Number(lone[1]));
  if (amount === undefined && direction === undefined) return undefined;
  const sideways = direction ? /left|right/.test(direction) : dx !== undefined && dy === undefined;
  // A bare amount's sign means up to some tools and down to others.
  const sign = direction ? (/up|left/.test(direction) ? -1 : 1) : (dy ?? dx) && Math.sign(dy ?? dx ?? 0);
  const pixels = Math.abs(amount ?? 0);
  return { axis: sideways ? 'x' : 'y', sign, pixels: pixels >= LEAST_PIXELS ? pixels : undefined };
}

/** Such as `right click` or `double click`, where the call asks for more than a plain one. */
export function pressAsked({ name, args }: Intent): { button?: string; count?: number } {
  const words = [
    ...wordsOf(name),
    ...valuesOf(args, ['button', 'click_type']).filter((value) => typeof value === 'string'),
  ];
  const twice =
    valuesOf(args, ['double_click', 'double']).includes(true) || valuesOf(args, ['click_count', 'clicks']).includes(2);
  return {
    button: words.includes('right') && !words.includes('arrow') ? 'right' : undefined,
    count: twice || words.includes('double') || words.includes('dblclick') ? 2 : undefined,
  };
}
