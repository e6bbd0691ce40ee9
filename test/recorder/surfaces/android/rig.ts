import { describeAction } from '../../../../core/actions.ts';
import type { Run } from '../../../../core/run.ts';
import type { Scope } from '../../../../recorder/process/scope.ts';
import { findAdb, type AdbServer } from '../../../../recorder/surfaces/mobile/android/adb-server.ts';
import { Device } from '../../../../recorder/surfaces/mobile/android/device.ts';
import { readyDevices } from '../../../../recorder/surfaces/mobile/android/take-device.ts';
import { startVirtualPhone } from '../../../../recorder/surfaces/mobile/virtual-phone/phone.ts';
import type { Workspace } from '../../../support/workspace.ts';

export const adb = findAdb();
export const { signal } = new AbortController();

/** Next and Send are at one place on two pages, so only a look between two taps can tell them apart. */
export const FORM = `<meta name="viewport" content="width=device-width">
  <style>input, button { display: block; width: 200px; height: 48px; margin: 8px }</style>
  <input aria-label="Name" id="field">
  <button onclick="this.textContent === 'Next' ? (this.textContent = 'Send') : (out.textContent = 'Sent ' + field.value)">Next</button>
  <p id="out"></p>
  <button style="position: fixed; top: 600px">Low</button>`;

export const inWords = (run: Run) => run.actions.map(describeAction);

/** An agent whose code has `adb(...args)`, `pipe(stdin, ...args)` and `at(name)`, the middle of an element. */
export function adbAgent(workspace: Workspace, code: string) {
  return workspace.script(`import { spawn, spawnSync } from 'node:child_process';
    import fs from 'node:fs';
    const ADB = ${JSON.stringify(adb)};
    const pipe = (input, ...args) => spawnSync(ADB, args, { input, encoding: 'utf8', maxBuffer: 1 << 26 });
    const adb = (...args) => pipe('', ...args);
    function at(name) {
      const { stdout } = adb('shell', 'uiautomator dump /sdcard/ui.xml && cat /sdcard/ui.xml');
      const [, ...sides] = new RegExp('="' + name + '"[^>]*bounds="\\\\[(\\\\d+),(\\\\d+)\\\\]\\\\[(\\\\d+),(\\\\d+)').exec(stdout);
      const [left, top, right, bottom] = sides.map(Number);
      return (left + right) / 2 + ' ' + (top + bottom) / 2;
    }
    ${code}`);
}

/** A virtual phone on a test's own adb server, where the lab takes it for a device. */
export async function plugIn(server: AdbServer, scope: Scope, folder: string) {
  const site = { folder, page: 'index.html' };
  const phone = await startVirtualPhone({ scope, signal, site, seed: 1, onError: console.error });
  await server.query(`host:connect:${phone.address}`);
  await readyDevices(server, [phone.address], signal, 60_000);
  return { ...phone, device: new Device(server, phone.address, scope) };
}
