import { z } from 'zod';
import { parseJson } from '../../../core/json.ts';
import { fields, items, string } from '../model/dialects/json.ts';
import type { WdaRequest } from './wda.ts';

/** A request to WebDriverAgent, less the id of its session, which does not last. */
export const callSchema = z.object({
  method: z.string(),
  route: z.string().regex(/^(\/|$)/),
  inSession: z.boolean(),
  body: z.record(z.string(), z.unknown()),
});
export type Call = z.infer<typeof callSchema>;

const ELEMENT_ROUTE = /^(?:\/wda)?\/(?:element|pickerwheel)\/([^/]+)(\/.+)$|^\/wda\/tap\/([^/]+)$/;
const READS =
  /\/(elements?|getPasteboard|apps\/state|timeouts|performAccessibilityAudit|expectNotification|video\/\w+)$/;

export function readCall({ method, path, body }: WdaRequest): Call & { session?: string } {
  const whole = path.replace(/\?.*/, '').replace(/\/+/g, '/').replace(/\/$/, '');
  const [, session, route = whole] = /^\/session\/([^/]+)(.*)$/.exec(whole) ?? [];
  return { method, route, inSession: session !== undefined, session, body: fields(parseJson(body?.toString() ?? '')) };
}

/** A route that the lab does not know is taken to, so that a replay sends it too. */
export function changesDevice({ method, route }: Call): boolean {
  return (method === 'POST' || method === 'DELETE') && !READS.test(route);
}

/** What the route does, and to which element. Before version 6, `/wda/tap/0` was a tap on no element. */
export function subjectOf({ route }: Call): { verb: string; element?: string } {
  const [matched, element, rest = '/tap', tapped] = ELEMENT_ROUTE.exec(route) ?? [];
  if (!matched) return { verb: route.replace(/^\/(wda\/)?/, '') };
  return { verb: rest.slice(1), element: element ?? (tapped === '0' ? undefined : tapped) };
}

/** Of a reference as WebDriver writes it, or of a bare id. */
export function elementId(reference: unknown): string | undefined {
  const named = Object.entries(fields(reference)).find(([key]) => /^element(-6066-|$)/i.test(key));
  return string(named?.[1] ?? reference);
}

/** Every element that a call names. The one that it is done to comes first. */
export function elementsIn(call: Call): string[] {
  const origins = items(call.body.actions).flatMap(({ actions }) => items(actions).map(({ origin }) => origin));
  const ids = [subjectOf(call).element, call.body.toElement, ...origins].flatMap((each) => elementId(each) ?? []);
  return [...new Set(ids)].filter((id) => id !== 'viewport' && id !== 'pointer');
}

export function withElementIds(call: Call, ids: Map<string, string>): Call {
  const swap = (value: unknown): unknown => (typeof value === 'string' ? (ids.get(value) ?? value) : value);
  const body = fields(JSON.parse(JSON.stringify(call.body), (_, value: unknown) => swap(value)));
  return { ...call, route: call.route.split('/').map(swap).join('/'), body };
}

export function describeCall({ method, route, inSession, body }: Call): string {
  const written = Object.keys(body).length > 0 ? ` ${JSON.stringify(body)}` : '';
  return `${method} ${route || (inSession ? '/session' : '/')}${written}`;
}

/** The app that a new session launches, and whether the end of that session quits it. */
export function sessionApp({ method, route, body }: Call): { app: string; quits: boolean } | undefined {
  if (method !== 'POST' || route !== '/session') return undefined;
  const { alwaysMatch, firstMatch } = fields(body.capabilities);
  const given = { ...items(firstMatch)[0], ...fields(alwaysMatch) };
  const capability = (name: string): unknown => given[name] ?? given[`appium:${name}`];
  const app = string(capability('bundleId'));
  return app === undefined ? undefined : { app, quits: capability('shouldTerminateApp') !== false };
}
