import { parseSrcset, stringifySrcset } from 'srcset';
import { swapInCss } from './css-addresses.ts';
import type { StandIns } from './resources.ts';

export type Attributes = Record<string, unknown>;

/** These would connect, navigate or hand a frame its own content. Some of that no content policy stops. */
const DROPPED = new Set([
  'action',
  'attributionsrc',
  'autofocus',
  'csp',
  'data',
  'formaction',
  'http-equiv',
  'imagesrcset',
  'integrity',
  'manifest',
  'ping',
  'sandbox',
  'srcdoc',
]);
const ADDRESSES = new Set(['src', 'href', 'xlink:href', 'poster', 'background']);
/** Elements whose address is content that they show. */
const SHOWING = new Set([
  'img',
  'input',
  'image',
  'use',
  'feimage',
  'textpath',
  'pattern',
  'lineargradient',
  'radialgradient',
]);
const STYLING = new Set(['style', '_csstext', 'fill', 'stroke', 'filter', 'mask', 'clip-path', 'cursor']);

/** Attributes that point only at recorded files. `null` leaves one out, or removes it in a mutation. */
export function offlineAttributes(tag: string, attributes: Attributes, standIns: StandIns): Attributes {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, value]) => [name, offlineValue(tag, name.toLowerCase(), value, standIns)]),
  );
}

function offlineValue(tag: string, name: string, value: unknown, standIns: StandIns): unknown {
  if (DROPPED.has(name)) return null;
  if (STYLING.has(name)) return offlineStyle(value, standIns);
  if (name === 'srcset') return (typeof value === 'string' && offlineSrcset(value, standIns)) || null;
  if (!ADDRESSES.has(name)) return value;
  if (typeof value !== 'string') return null;
  // A link keeps its look, and leads nowhere.
  if (tag === 'a' || tag === 'area') return 'about:blank';
  const shown = SHOWING.has(tag) || name === 'poster' || name === 'background';
  return (shown && value && standIns.address(value)) || null;
}

/** A mutation gives a style as properties, each a value or a value with its priority. */
function offlineStyle(style: unknown, standIns: StandIns): unknown {
  if (typeof style === 'string') return swapInCss(style, (url) => standIns.address(url));
  if (Array.isArray(style)) return style.map((part) => offlineStyle(part, standIns));
  if (typeof style !== 'object' || style === null) return style;
  return Object.fromEntries(Object.entries(style).map(([name, value]) => [name, offlineStyle(value, standIns)]));
}

/** The page fetched only the candidate that suited its screen, so only that one is kept. */
function offlineSrcset(srcset: string, standIns: StandIns): string {
  try {
    return stringifySrcset(
      parseSrcset(srcset).flatMap((candidate) => {
        const url = standIns.address(candidate.url);
        return url === undefined ? [] : [{ ...candidate, url }];
      }),
    );
  } catch {
    return '';
  }
}
