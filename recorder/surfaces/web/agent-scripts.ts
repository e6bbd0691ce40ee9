import type { Protocol } from 'devtools-protocol';
import type { CdpCommand } from '../../taps/cdp/cdp-client.ts';

/** What a command's script may do that fires no event with a stack, as far as its source tells. */
export interface ScriptHints {
  setsFields?: boolean;
  /** It does so by plain assignment, in the page's own world. */
  assigns?: boolean;
  /** It calls a form's `submit`, which in the page looks the same as reading the form's data. */
  submits?: boolean;
  /** It may go on after it has returned. */
  defers?: boolean;
  /** `reveal`: only to bring a target into view. */
  scrolls?: 'reveal' | 'scroll';
  history?: number;
}

const ASSIGNS = /\.(value|checked|selected|selectedIndex|textContent|innerText|innerHTML)\s*\+?=[^=]/;
const CALLS_SETTER = /[sS]et\w*\??\.call\(/;
const DEFERS = /setTimeout|setInterval|requestAnimationFrame|\.then\(/;
const SCROLLS = /\bscroll(By|To)?\(|\.scroll(Top|Left)\s*[-+]?=[^=]/;
const HISTORY = /\bhistory\.(?:(back)|(forward)|go\((-?\d+))/;
/** A driver's own library names every one of these, and does none of them as it loads. */
const LIBRARY_LENGTH = 50_000;

/** Undefined for a command that runs no script. */
export function hintsOf(
  { method, params }: CdpCommand,
  isIsolated: (contextId: number) => boolean,
): ScriptHints | undefined {
  if (method === 'DOM.scrollIntoViewIfNeeded') return { scrolls: 'reveal' };
  if (method !== 'Runtime.evaluate' && method !== 'Runtime.callFunctionOn') return undefined;
  // Playwright passes the user's function as an argument to its own.
  const whole = JSON.stringify([params.expression, params.functionDeclaration, params.arguments]);
  const source = whole.length < LIBRARY_LENGTH ? whole : '';
  const [found, back, forward, go] = HISTORY.exec(source) ?? [];
  return {
    setsFields: ASSIGNS.test(source) || CALLS_SETTER.test(source),
    assigns: ASSIGNS.test(source) && !CALLS_SETTER.test(source) && !isIsolated(contextOf(params)),
    submits: /\bsubmit(\.call)?\(/.test(source),
    defers: DEFERS.test(source),
    scrolls: source.includes('scrollIntoView') ? 'reveal' : SCROLLS.test(source) ? 'scroll' : undefined,
    history: found === undefined ? undefined : back ? -1 : forward ? 1 : Number(go),
  };
}

/** An object's id is ISOLATE.CONTEXT.NUMBER. With no context named, a script runs in the page's own. */
function contextOf({ contextId, executionContextId, objectId }: CdpCommand['params']): number {
  return Number(contextId ?? executionContextId ?? (typeof objectId === 'string' ? objectId.split('.')[1] : NaN));
}

/** Whether the script at the bottom of a stack came over the debugging protocol, and not from the page. */
export function beganInAgent(stack: Protocol.Runtime.CallFrame[]): boolean {
  const [probe, outermost] = [stack[0], stack.at(-1)];
  // With only the probe on the stack, the browser itself fired the event.
  if (!probe || !outermost || outermost.scriptId === probe.scriptId) return false;
  return !/^(about:|data:|blob:|[\w-]+:\/\/)/.test(outermost.url);
}
