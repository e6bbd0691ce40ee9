// Answers the routes of WebDriverAgent 16 that the tests use, as its source does, for a pretend phone.
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { closeServer, listenOnLoopback } from '../../../../recorder/loopback.ts';
import { APP, SCREEN, StandInPhone, type View } from './stand-in-phone.ts';

const PIXELS = {
  light: 'iVBORw0KGgoAAAANSUhEUgAAAAYAAAANCAAAAACvYEBXAAAADklEQVR4nGP4DwYMNKAA0EFNs2Q4hqIAAAAASUVORK5CYII=',
  dark: 'iVBORw0KGgoAAAANSUhEUgAAAAYAAAANCAAAAACvYEBXAAAADElEQVR4nGNgoBkAAABbAAGSoYMXAAAAAElFTkSuQmCC',
};
const SESSIONLESS = /^\/(status|session|source|screenshot|alert\/\w+|wda\/(homescreen|locked|activeAppInfo|screen))$/;

const nameOf = ({ name, label }: View) => name ?? (label || undefined);
const centre = ({ box }: View) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

function fail(status: number, error: string, message = error): never {
  throw Object.assign(new Error(message), { status, error });
}

export function toXml(view: View): string {
  const { type, label, value, placeholderValue, box, children = [] } = view;
  const tag = `XCUIElementType${type}`;
  const attributes = Object.entries({
    type: tag,
    value,
    name: nameOf(view),
    label,
    enabled: true,
    visible: true,
    ...box,
    placeholderValue,
  })
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => `${key}="${String(each).replace(/[&<"\n]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`);
  return `<${tag} ${attributes.join(' ')}>${children.map(toXml).join('\n')}</${tag}>`;
}

export function toJson(view: View): object {
  const { type, label, value = null, placeholderValue, box: rect, children } = view;
  return {
    type,
    label,
    value,
    name: nameOf(view) ?? null,
    placeholderValue,
    rect,
    isEnabled: '1',
    isVisible: '1',
    children: children?.map(toJson),
  };
}

export async function startStandInWda() {
  const phone = new StandInPhone();
  const requests: string[] = [];
  let session: { id: string; quits: boolean; elements: Map<string, View> } | undefined;

  const endSession = () => {
    if (session?.quits) phone.quit();
    session = undefined;
  };
  const launch = (app: string) =>
    app === APP ? (phone.front = true) : fail(500, 'unknown error', `${app} is not installed`);
  const reference = (view: View) => {
    const id = randomUUID();
    session!.elements.set(id, view);
    return { ELEMENT: id, 'element-6066-11e4-a52e-4f735466cecf': id };
  };
  const live = (id: string) => {
    const known = session!.elements.get(id);
    const same = (view: View) =>
      view.type === known?.type && nameOf(view) === nameOf(known) && view.box.y === known.box.y;
    return phone.views().find(same) ?? fail(404, 'stale element reference');
  };
  /** Predicates and class chains of one type and one name. */
  const find = ({ value }) => {
    const type = /XCUIElementType(\w+)/.exec(value)?.[1] ?? 'Any';
    const name = /name == (["'])(.*?)\1/.exec(value)?.[2];
    return phone.views().filter((view) => (type === 'Any' || view.type === type) && (!name || nameOf(view) === name));
  };
  const alertButtons = () => phone.views().find(({ type }) => type === 'Alert')?.children ?? fail(404, 'no such alert');

  const routes = {
    'GET /status': () => ({ ready: true, os: { name: 'iOS', version: '18.0' }, build: { version: 'stand-in' } }),
    'POST /session': ({ capabilities }) => {
      endSession();
      const app = (capabilities ?? fail(500, 'session not created')).alwaysMatch?.bundleId;
      if (app) {
        phone.quit();
        launch(app);
      }
      session = { id: randomUUID(), quits: Boolean(app), elements: new Map() };
      return { sessionId: session.id, capabilities: {} };
    },
    'DELETE ': endSession,
    'GET /source': (_, query: URLSearchParams) =>
      query.get('format') === 'json'
        ? toJson(phone.screen())
        : `<?xml version="1.0" encoding="UTF-8"?>\n${toXml(phone.screen())}`,
    'GET /screenshot': () => (phone.notes.length > 0 ? PIXELS.dark : PIXELS.light),
    'GET /window/size': () => ({ width: SCREEN.width, height: SCREEN.height }),
    'GET /wda/locked': () => false,
    'GET /wda/activeAppInfo': () => ({ pid: 1, name: '', bundleId: phone.front ? APP : 'com.apple.springboard' }),
    'POST /wda/homescreen': () => void (phone.front = false),
    'POST /wda/pressButton': ({ name }) => void (phone.front &&= name !== 'home'),
    'POST /wda/apps/launch': ({ bundleId }) => void launch(bundleId),
    'POST /wda/apps/terminate': () => phone.quit(),
    'POST /wda/tap': (point) => phone.touch(point),
    'POST /wda/dragfromtoforduration': ({ fromX, fromY, toX, toY }) =>
      phone.touch({ x: fromX, y: fromY }, { x: toX, y: toY }),
    'POST /actions': ({ actions: [{ actions }] }) => {
      const moves = actions.filter(({ type }) => type === 'pointerMove');
      const points = moves.map((move) => (move.origin ? centre(live(Object.values<string>(move.origin)[0])) : move));
      phone.touch(points[0], points.at(-1));
    },
    'POST /wda/keys': ({ value }) => (phone.focused ? phone.type(value.join('')) : fail(400, 'invalid element state')),
    'GET /alert/text': () => alertButtons() && 'Add this note?',
    'POST /alert/accept': ({ name = 'Add it' }) =>
      void alertButtons()
        .find(({ label }) => label === name)
        ?.tap?.(),
    'POST /elements': (query) => find(query).map(reference),
    'GET /element/active': () =>
      phone.focused && phone.front
        ? reference(find({ value: 'XCUIElementTypeTextField' })[0])
        : fail(404, 'no such element'),
  };
  const elementRoutes = {
    'GET rect': ({ box }: View) => box,
    'GET name': ({ type }: View) => `XCUIElementType${type}`,
    'GET attribute/name': nameOf,
    'POST click': (view: View) => phone.touch(centre(view)),
    'POST clear': () => void (phone.draft = ''),
    'POST value': (view: View, { value }) => {
      view.tap?.();
      phone.type([value].flat().join(''));
    },
  };

  const answer = (method: string, url: URL, body: object) => {
    const [, given, route = url.pathname] = /^\/session\/([^/]+)(.*?)\/?$/.exec(url.pathname) ?? [];
    if (given === undefined && !SESSIONLESS.test(route)) fail(404, 'unknown command');
    if (given !== undefined && given !== session?.id) fail(404, 'invalid session id');
    const [, id, verb] = /^\/element\/([^/]+)\/(.+)$/.exec(route) ?? [];
    const handler =
      (id ? elementRoutes[`${method} ${verb}`] : routes[`${method} ${route}`]) ?? fail(404, 'unknown command');
    return id ? handler(live(id), body) : handler(body, url.searchParams);
  };

  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    requests.push(`${request.method} ${request.url} ${body}`.trim());
    let status = 200;
    let value: unknown;
    try {
      value = answer(request.method!, new URL(request.url!, 'http://wda'), JSON.parse(body || '{}')) ?? null;
    } catch (thrown) {
      [status, value] = [
        thrown.status ?? 500,
        { error: thrown.error ?? 'unknown error', message: thrown.message, traceback: '' },
      ];
    }
    response.writeHead(status, { 'Content-Type': 'application/json', Server: 'stand-in' });
    response.end(JSON.stringify({ value, sessionId: session?.id ?? null }, null, 2));
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const close = () => closeServer(server);
  onTestFinished(close);
  return { url, phone, requests, close };
}
