// A stock Firefox, over WebDriver BiDi. Playwright needs its own build, or commands that an ESR lacks.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { WebSocket } from 'ws';
import { Scope, tailOf } from '../../../recorder/process/scope.ts';

export const FIREFOX = which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox', { nothrow: true });

const QUIET = {
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.unified': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'app.update.disabledForTesting': true,
  'app.update.auto': false,
  'app.normandy.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
};

/** `faults` has what the page threw, and every request for something that it does not hold. */
export async function openInFirefox(file: string) {
  const scope = new Scope();
  onTestFinished(async () => void (await scope.close()));
  const profile = scope.tempFolder();
  const preferences = Object.entries(QUIET).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  fs.writeFileSync(path.join(profile, 'user.js'), preferences.join(''));
  const args = ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0', 'about:blank'];
  const env = { ...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1' };
  const said = tailOf(scope.spawn(FIREFOX!, args, { env, stdio: ['ignore', 'ignore', 'pipe'] }).child.stderr);
  await expect.poll(said).toMatch(/ws:\/\/\S+\n/);
  const socket = new WebSocket(`${/ws:\/\/\S+/.exec(said())![0]}/session`);
  scope.defer(() => socket.terminate());
  await once(socket, 'open');

  const url = pathToFileURL(file).href;
  const faults: string[] = [];
  socket.on('message', (data) => {
    const { id, method, params, ...answer } = JSON.parse(String(data));
    if (id) socket.emit(`answer ${id}`, answer);
    else if (method === 'log.entryAdded' && params.type === 'javascript') faults.push(params.text);
    else if (params.request && !/^(blob|data|about):/.test(params.request.url) && !params.request.url.startsWith(url))
      faults.push(params.request.url);
  });
  let sent = 0;
  const send = async (method: string, params: object) => {
    socket.send(JSON.stringify({ id: ++sent, method, params }));
    const [{ result, message }] = await once(socket, `answer ${sent}`);
    if (!result) throw new Error(`${method}: ${message}`);
    return result;
  };
  await send('session.new', { capabilities: {} });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  await send('session.subscribe', { events: ['network.beforeRequestSent', 'log.entryAdded'], contexts: [context] });
  await send('browsingContext.navigate', { context, url, wait: 'complete' });
  return {
    faults,
    evaluate: async (expression: string) =>
      (await send('script.evaluate', { expression, target: { context }, awaitPromise: true })).result?.value,
    type(text: string) {
      const keys = [...text.replaceAll('\n', '\ue006')];
      const actions = keys.flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value })));
      return send('input.performActions', { context, actions: [{ type: 'key', id: 'keys', actions }] });
    },
  };
}
