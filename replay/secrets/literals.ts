import jsonc from 'jsonc-parser';
import { parseJson } from '../../core/json.ts';

/** A string, number or key of a JSON document. */
export interface Literal {
  offset: number;
  length: number;
  text: string;
  is: 'string' | 'number' | 'key';
  /** The key that it stands under, and the one above that. A header's value stands under the header's name. */
  key?: string;
  parent?: string;
  /** Its place, with each `index` that an object on the way has. A stream's fragments of one text have the same. */
  trail: string;
  inList: boolean;
}

interface Level {
  list: boolean;
  key?: string;
  above?: Level;
  trail: string;
  /** The value of its `name`, or a list's first string. */
  name?: string;
  strings: number;
  awaitsKey: boolean;
}

const PAIR_LISTS = /headers|cookies|params|query/i;

export function isJsonDocument(text: string): boolean {
  return /^\s*[[{]/.test(text) && /[\]}]$/.test(text.trimEnd()) && parseJson(text) !== undefined;
}

/** In the order in which they are written, with `start` added to their offsets. */
export function literalsOf(json: string, start = 0): Literal[] {
  const literals: Literal[] = [];
  const scanner = jsonc.createScanner(json, true);
  let level: Level = { list: true, trail: '', strings: 0, awaitsKey: false };
  for (scanner.scan(); scanner.getTokenOffset() < json.length; scanner.scan()) {
    const offset = scanner.getTokenOffset();
    const first = json.charAt(offset);
    if (first === '{' || first === '[') {
      const list = first === '[';
      const trail = level.list ? level.trail : `${level.trail}/${level.key}`.slice(-200);
      level = { list, key: list ? level.key : undefined, above: level, trail, strings: 0, awaitsKey: !list };
    } else if (first === '}' || first === ']') level = level.above ?? level;
    else if (first === ',') level.awaitsKey = !level.list;
    else if (/["\d-]/.test(first)) {
      const place = { offset: start + offset, length: scanner.getTokenLength() };
      literals.push({ ...place, ...read(level, scanner.getTokenValue(), first === '"') });
    }
  }
  return literals;
}

function read(level: Level, text: string, quoted: boolean): Omit<Literal, 'offset' | 'length'> {
  const { list, above } = level;
  if (level.awaitsKey) {
    Object.assign(level, { key: text, awaitsKey: false });
    return { text, is: 'key', trail: '', inList: false };
  }
  if (!quoted && level.key?.endsWith('index')) level.trail += `[${text}]`;
  const paired = list ? level.strings === 1 && above?.list : level.key === 'value';
  const key = paired && level.name !== undefined && PAIR_LISTS.test(above?.key ?? '') ? level.name : level.key;
  if (list ? level.strings === 0 : level.key === 'name') level.name = text;
  level.strings++;
  const trail = `${level.trail}/${level.key}`;
  return { text, is: quoted ? 'string' : 'number', key, parent: above?.key, trail, inList: list };
}
