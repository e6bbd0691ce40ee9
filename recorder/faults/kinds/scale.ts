import { setTimeout as sleep } from 'node:timers/promises';
import x11 from 'x11';
import { openDisplay } from '../../surfaces/desktop/x11/display.ts';
import type { ScreenInjector } from '../injector.ts';
import { inEveryTab, virtualPhone } from '../pages.ts';

/** An app says nothing once it has laid itself out anew. */
const LAYOUT_MS = 300;
const USUAL_DPI = 96;

/** The screen keeps its pixels, and what is on it grows or shrinks. */
export const scale: ScreenInjector = {
  async web({ browser }, { scope, value }) {
    const factor = Number(value);
    await inEveryTab(browser, scope, async (tab) => {
      const { session } = tab;
      const viewport = tab.frames.main?.snapshot?.viewport ?? browser.viewport;
      scope.defer(() => session.post('Emulation.clearDeviceMetricsOverride'));
      await session.send('Emulation.setDeviceMetricsOverride', {
        width: Math.round(viewport.width / factor),
        height: Math.round(viewport.height / factor),
        deviceScaleFactor: factor,
        mobile: false,
      });
    });
  },
  /** By XSETTINGS, as a desktop's own settings program does it. They go with the window that holds them. */
  async desktop({ address }, { scope, value }) {
    const x = await openDisplay(address, scope);
    const { client } = x;
    const names = ['_XSETTINGS_S0', '_XSETTINGS_SETTINGS', 'MANAGER'];
    const [selection = 0, settings = 0, manager = 0] = await Promise.all(names.map((name) => x.atom(name)));
    const holder = client.AllocID();
    const set = async (factor: number): Promise<void> => {
      client.ChangeProperty(0, holder, settings, settings, 8, dpiSetting(USUAL_DPI * factor));
      await x.sync();
    };
    client.CreateWindow(holder, x.root, -1, -1, 1, 1, 0, 0, 0, 0, {});
    await set(Number(value));
    client.SetSelectionOwner(holder, selection, 0);
    client.SendClientMessage(x.root, x.root, manager, 32, [0, selection, holder], x11.eventMask.StructureNotify);
    scope.defer(() => set(1).then(() => sleep(LAYOUT_MS)));
    await sleep(LAYOUT_MS);
  },
  async android(reach, { scope, value }) {
    virtualPhone(reach);
    const { device } = reach;
    const said = await device.text('wm density');
    const [physical, forced] = ['Physical', 'Override'].map(
      (kind) => new RegExp(`${kind} density: (\\d+)`).exec(said)?.[1],
    );
    if (!physical) throw new Error(`the device did not give its density (${said})`);
    scope.defer(async () => void (await device.text(`wm density ${forced ?? 'reset'}`)));
    const refusal = await device.text(`wm density ${Math.round(Number(forced ?? physical) * Number(value))}`);
    if (refusal) throw new Error(refusal);
  },
};

/** A list of one integer setting, `Xft/DPI`, in 1024ths. Its first byte says little-endian. */
function dpiSetting(dpi: number): Buffer {
  const name = 'Xft/DPI';
  const list = Buffer.alloc(32);
  list.writeUInt32LE(1, 8);
  list.writeUInt16LE(name.length, 14);
  list.write(name, 16);
  list.writeInt32LE(Math.round(dpi * 1024), 28);
  return list;
}
