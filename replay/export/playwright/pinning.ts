import { parseClock, type Pin } from '../../../core/pin.ts';
import { pageScript } from '../../../recorder/surfaces/web/page-script.ts';
import { quoted } from './source.ts';

/** A line for the test and the function that it calls. It is the lab's own script, so a seed gives the same numbers. */
export function pinning({ clock, random }: Pin = {}): { lines: string[]; helpers: string[] } {
  const start = parseClock(clock ?? '');
  const settings = [
    ...(start === undefined ? [] : [`shiftMs: Date.parse('${new Date(start).toISOString()}') - Date.now()`]),
    ...(random === undefined ? [] : [`seed: ${random}`]),
  ];
  if (settings.length === 0) return { lines: [], helpers: [] };
  const helper = [
    "/** A script that pins a page's clock and chance. */",
    'function pinned(settings: { shiftMs?: number; seed?: number }): string {',
    `  const script = ${quoted(pageScript('pin').trim())};`,
    '  return `(function (PINNED) {${script}})(${JSON.stringify(settings)})`;',
    '}',
  ];
  return { lines: [`await context.addInitScript(pinned({ ${settings.join(', ')} }));`], helpers: [helper.join('\n')] };
}
