import type { Protocol } from 'devtools-protocol';
import type { CdpCommand } from '../../taps/cdp/cdp-client.ts';

/** What a command's script may do that fires no event with a stack, as far as its source tells. */
export interface ScriptHints {
  setsFields: boolean;
  /** `reveal`: only to bring a target into view. */
  scrolls: 'reveal' | 'scroll' | undefined;
  history: number | undefined;
}

const SETS_FIELDS =
  /\.(value|checked|selected|selectedIndex|textContent|innerText|innerHTML)\s*\+?=[^=]|[sS]et\w*\.call\(/;
const SCROLLS = /\bscroll(By|To)?\(|\.scroll(Top|Left)\s*[-+]?=[^=]/;
const HISTORY = /\bhistory\.(?:(back)|(forward)|go\((-?\d+))/;
/** A driver's own library names every one of these, and does none of them as it loads. */
const LIBRARY_LENGTH = 50_000;

/** Undefined for a command that runs no script. */
export function hintsOf({ method, params }: CdpCommand): ScriptHints | undefined {
  if (method === 'DOM.scrollIntoViewIfNeeded') return { setsFields: false, scrolls: 'reveal', history: undefined };
  if (method !== 'Runtime.evaluate' && method !== 'Runtime.callFunctionOn') return undefined;
  // Playwright passes the user's function as an argument to its own.
  const whole = JSON.stringify([params.expression, params.functionDeclaration, params.arguments]);
  const source = whole.length < LIBRARY_LENGTH ? whole : '';
  const [found, back, forward, go] = HISTORY.exec(source) ?? [];
  return {
    setsFields: SETS_FIELDS.test(source),
    scrolls: source.includes('scrollIntoView') ? 'reveal' : SCROLLS.test(source) ? 'scroll' : undefined,
    history: found === undefined ? undefined : back ? -1 : forward ? 1 : Number(go),
  };
}

/** Whether the script at the bottom of a stack came over the debugging protocol, and not from the page. */
export function beganInAgent(stack: Protocol.Runtime.CallFrame[]): boolean {
  const [probe, outermost] = [stack[0], stack.at(-1)];
  // With only the probe on the stack, the browser itself fired the event.
  if (!probe || !outermost || outermost.scriptId === probe.scriptId) return false;
  return !/^(about:|data:|blob:|[\w-]+:\/\/)/.test(outermost.url);
}
