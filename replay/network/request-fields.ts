import { parseJson } from '../../core/json.ts';
import { literally, STAND_IN } from '../../recorder/surfaces/web/traffic/stand-ins.ts';

/** What a request says, in an order that does not depend on how it was written. */
export type Fields = [name: string, value: string][];

const UUID = '[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}';
/** What clocks and dice give: Unix times, ISO times, `Math.random()` as it is or in base 36, and long ids. */
const MADE_UP = new RegExp(
  `(?<![a-z\\d])(${UUID}|\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}Z|0\\.[a-z\\d]{8,}|[12]\\d{9}(\\d{3})?(\\.\\d+)?|(?=[a-z]*\\d)(?=\\d*[a-z])[a-z\\d]{16,})(?![a-z\\d])`,
  'gi',
);
/** Fields that are there to differ. */
const CACHE_BUSTER =
  /(^\?|\.)(_+|_?(t|ts|cb|r|rnd|rand|random|nonce|timestamp|nocache|bust|cache[-_]?bust(er)?|request[-_]?id|idempotency[-_]?key))$/i;
const STAND_INS = new RegExp(`${STAND_IN}\\d+`);

export function queryFields({ searchParams }: URL): Fields {
  // A bare `?1712345678901` is a value, though it reads as a name.
  return sorted([...searchParams].map(([name, value]) => (value ? [`?${name}`, value] : ['?', name])));
}

export function bodyFields(body: Buffer | undefined): Fields {
  const text = body?.toString() ?? '';
  if (!text) return [];
  const json = parseJson(text);
  if (json !== undefined) return sorted(leavesOf(json, ''));
  const boundary = /^(--\S+)\r\n/.exec(text)?.[1];
  if (boundary) return sorted(text.split(boundary).flatMap(partField));
  if (/^[^\s=&]+=[^\s&]*(&[^\s&]*)*$/.test(text))
    return sorted([...new URLSearchParams(text)].map(([name, value]) => [`.${name}`, value]));
  return [['', body?.toString('latin1') ?? '']];
}

/** Whether two values are the same but for a credential that was not kept. */
export function sameValue(recorded: string, live: string): boolean {
  if (recorded === live) return true;
  if (!recorded.includes(STAND_IN) || live.includes(STAND_IN)) return false;
  return new RegExp(`^${recorded.split(STAND_INS).map(literally).join('[^/]+')}$`).test(live);
}

/**
 * Whether they differ only in what a page makes up anew each time. What the site or the agent gave it (`isGiven`), such
 * as a record's id, is not made up however it looks.
 */
export function alike(recorded: Fields, live: Fields, isGiven: (value: string) => boolean): boolean {
  const masked = (value: string): string => value.replace(MADE_UP, (found) => (isGiven(found) ? found : '*'));
  const isNoise = (value: string): boolean => /^[\w.-]{3,}$/.test(value) && !/^[a-z]+$/i.test(value);
  return (
    recorded.length === live.length &&
    recorded.every(([name, was], index) => {
      const [liveName, now = ''] = live[index] ?? [];
      if (name !== liveName) return false;
      if (sameValue(was, now) || masked(was) === masked(now)) return true;
      return CACHE_BUSTER.test(name) && (/_$|\w{4}$/.test(name) || [was, now].every((v) => isNoise(v) && !isGiven(v)));
    })
  );
}

function leavesOf(value: unknown, path: string): Fields {
  if (typeof value !== 'object' || value === null) return [[path, String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`));
}

/** A file counts by its name, since the browser does not always give its content. */
function partField(part: string): Fields {
  const [, name, file] = /; name="([^"]*)"(?:; filename="([^"]*)")?/.exec(part) ?? [];
  return name === undefined ? [] : [[`.${name}`, file ?? part.slice(part.indexOf('\r\n\r\n') + 4, -2)]];
}

function sorted(fields: Fields): Fields {
  return fields.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}
