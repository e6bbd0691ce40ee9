import { messageOf } from '../../../core/errors.ts';
import { ResourceLost, type Driver, type Focus, type Observation } from '../driver.ts';
import { blackScreen } from '../screenshot.ts';
import { Refusal } from './guards.ts';

/** How long a screen that is alive but does not answer is waited for. */
const STALL_PATIENCE_MS = 60_000;

export const NOTHING: Observation = {
  title: '',
  location: '',
  size: { width: 800, height: 600 },
  controls: [],
  text: [],
  panes: [],
  busy: false,
};

class TimedOut extends Error {}

function inTime<T>(work: Promise<T>, ms: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new TimedOut('The screen did not answer in time.')), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Asks what lies behind each error and each silence: a loss is thrown as one, and a slow screen is waited for. */
export function watchful(driver: Driver, lookMs: number): Driver {
  const explained = async <T>(work: Promise<T>): Promise<T> => {
    try {
      return await work;
    } catch (error) {
      if (error instanceof ResourceLost) throw error;
      await driver.checkAlive();
      throw new Refusal(messageOf(error));
    }
  };
  const act = async (action: () => Promise<void>): Promise<void> => {
    await driver.checkAlive();
    await explained(action());
  };
  const look = async <T>(read: () => Promise<T>): Promise<T> => {
    await driver.checkAlive();
    const reading = read();
    const patiently = inTime(reading, lookMs).catch(async (error: unknown) => {
      if (!(error instanceof TimedOut)) throw error;
      await driver.checkAlive();
      return inTime(reading, STALL_PATIENCE_MS);
    });
    return explained(patiently);
  };
  return {
    ...lifeOf(driver),
    observe: () => look(() => driver.observe()),
    screenshot: () => look(() => driver.screenshot()),
    refresh: (control) => explained(driver.refresh(control)),
    coverAt: (point, control) => explained(driver.coverAt(point, control)),
    focus: () => explained(driver.focus()),
    reveal: (control) => explained(driver.reveal(control)),
    raise: () => explained(driver.raise()),
    click: (point) => act(() => driver.click(point)),
    type: (text) => act(() => driver.type(text)),
    press: (chord) => act(() => driver.press(chord)),
    scroll: (at, by) => act(() => driver.scroll(at, by)),
  };
}

/** Lets no error of the driver's stop the run: an action that fails is let pass, and a look falls back on the last. */
export function forgiving(driver: Driver, lookMs: number): Driver {
  let last = NOTHING;
  let focus: Focus = {};
  const ignore = (): undefined => undefined;
  return {
    ...lifeOf(driver),
    observe: async () => (last = await inTime(driver.observe(), lookMs).catch(() => last)),
    screenshot: () => inTime(driver.screenshot(), lookMs).catch(() => blackScreen(last.size)),
    refresh: (control) => driver.refresh(control).catch(() => control),
    coverAt: (point, control) => driver.coverAt(point, control).catch(ignore),
    focus: async () => (focus = await driver.focus().catch(() => focus)),
    reveal: (control) => driver.reveal(control).catch(ignore),
    raise: () => driver.raise().catch(ignore),
    click: (point) => driver.click(point).catch(ignore),
    type: (text) => driver.type(text).catch(ignore),
    press: (chord) => driver.press(chord).catch(ignore),
    scroll: (at, by) => driver.scroll(at, by).catch(ignore),
  };
}

function lifeOf(driver: Driver): Pick<Driver, 'checkAlive' | 'recover' | 'stop' | 'close'> {
  return {
    checkAlive: () => driver.checkAlive(),
    recover: async () => driver.recover?.(),
    stop: driver.stop,
    close: () => driver.close(),
  };
}
