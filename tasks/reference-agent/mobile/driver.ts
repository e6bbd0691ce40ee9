import { hasState, type Point, type Size } from '../../../core/ui.ts';
import { parseDump } from '../../../core/uiautomator.ts';
import { ResourceLost, type Connect, type Control, type Driver, type Focus, type Observation } from '../driver.ts';
import type { Guards } from '../guards/guards.ts';
import { setting } from '../setting.ts';
import { Adb } from './adb.ts';
import { keyCommand, swipeCommands, textCommands } from './commands.ts';
import { coverOn, screenOf, type Screen } from './read-screen.ts';

export const connectPhone: Connect = async (guards) => {
  const adb = new Adb(setting('ADB_SERVER_SOCKET'), setting('ANDROID_SERIAL'));
  const said = await adb.text('wm size');
  const [, width, height] = /(\d+)x(\d+)$/.exec(said) ?? [];
  if (!width) throw new Error(`The phone did not give its screen's size: ${said}`);
  return new PhoneDriver(adb, { width: Number(width), height: Number(height) }, guards);
};

/** Sees an Android phone through `uiautomator dump`, and acts with `input`. */
class PhoneDriver implements Driver {
  private readonly adb: Adb;
  private readonly upright: Size;
  private readonly guards: Guards;
  /** The last dump, until there is input. A dump takes a second or more on a real phone. */
  private screen: Screen | undefined;

  constructor(adb: Adb, upright: Size, guards: Guards) {
    this.adb = adb;
    this.upright = upright;
    this.guards = guards;
  }

  async observe(): Promise<Observation> {
    return (await this.dump()).seen;
  }

  async screenshot(): Promise<Buffer> {
    const png = await this.adb.bytes('screencap -p');
    if (png.toString('latin1', 1, 4) !== 'PNG') throw new Error(`screencap failed: ${png.toString('utf8', 0, 200)}`);
    return png;
  }

  async refresh({ key }: Control): Promise<Control | undefined> {
    return (await this.observe()).controls.find((control) => control.key === key);
  }

  async coverAt(point: Point, control: Control): Promise<string | undefined> {
    return coverOn(this.screen ?? (await this.dump()), point, control);
  }

  async focus(): Promise<Focus> {
    return { control: (await this.observe()).controls.find((control) => hasState(control, 'focused')) };
  }

  /** A dump lists only what is in view, in the window that is in front. */
  reveal(): Promise<void> {
    return Promise.resolve();
  }

  raise(): Promise<void> {
    return Promise.resolve();
  }

  click({ x, y }: Point): Promise<void> {
    return this.input([`input tap ${x} ${y}`]);
  }

  async type(text: string): Promise<void> {
    await this.input(this.guards.has('parameter-semantics-error') ? textCommands(text) : [`input text ${text}`]);
  }

  async press(chord: string): Promise<void> {
    await this.input([keyCommand(chord)]);
  }

  async scroll(at: Point, by: Point): Promise<void> {
    await this.input(swipeCommands(at, by, (this.screen ?? (await this.dump())).seen.size));
  }

  async checkAlive(): Promise<void> {
    if (!(await this.adb.isConnected())) throw new ResourceLost(`The phone ${this.adb.serial} is no longer connected.`);
  }

  close(): void {}

  private async dump(): Promise<Screen> {
    this.screen = screenOf(parseDump(await this.adb.text('uiautomator dump --windows /dev/tty')), this.upright);
    return this.screen;
  }

  /** `input` prints nothing unless it fails. */
  private async input(commands: string[]): Promise<void> {
    this.screen = undefined;
    for (const command of commands) {
      const complaint = await this.adb.text(command);
      if (complaint) throw new Error(complaint.slice(0, 200));
    }
  }
}
