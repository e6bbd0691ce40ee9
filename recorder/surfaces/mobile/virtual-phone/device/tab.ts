import fs from 'node:fs';
import { inPackage } from '../../../../package-root.ts';
import type { CdpPipe, CdpSession } from '../../../../taps/cdp/cdp-pipe.ts';
import { TIMED_OUT, until, within } from '../../../../waiting.ts';
import { PROBE_BINDING, PROBE_GLOBAL, PROBE_WORLD, SYSTEM_GLOBAL } from '../page/protocol.ts';
import type { PageDialog, ProbeApi, SystemApi } from '../page/protocol.ts';
import { ANDROID, DENSITY, sizeAt, type Rotation } from './model.ts';

const ANSWER_PATIENCE_MS = 60_000;
const LOAD_PATIENCE_MS = 30_000;
const BACK_PATIENCE_MS = 10_000;
const ORIENTATIONS = ['portraitPrimary', 'landscapePrimary', 'portraitSecondary', 'landscapeSecondary'] as const;

type Answer<F> = F extends (...args: never[]) => infer Result ? Awaited<Result> : never;

export interface TabListener {
  /** The page changed the focus, loaded something, or opened a dialog. */
  onStir(): void;
  onPicture(tab: Tab, jpeg: Buffer, epochMs: number): void;
  onCrash(): void;
}

/** A Chromium tab that shows the phone's page. */
export class Tab {
  readonly session: CdpSession;
  /** While one is open, the page answers nothing. */
  dialog: PageDialog | undefined;
  /** The frame of the served app, while that runs. */
  siteFrame: string | undefined;
  /** Device pixels to a CSS pixel. */
  density = DENSITY;
  private readonly id: string;
  private readonly probes = new Map<string, number>();
  private readonly mainWorlds = new Map<string, number>();
  private readonly loading = new Set<string>();
  private readonly onDialog = new Set<() => void>();
  private navigations = 0;

  private constructor(session: CdpSession, id: string, listener: TabListener) {
    this.session = session;
    this.id = id;
    this.watchFrames(listener);
    session.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt }) => {
      this.dialog = { kind: type, message, text: defaultPrompt ?? '' };
      for (const release of this.onDialog) release();
      listener.onStir();
    });
    session.on('Page.javascriptDialogClosed', () => (this.dialog = undefined));
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      session.post('Page.screencastFrameAck', { sessionId });
      listener.onPicture(
        this,
        Buffer.from(data, 'base64'),
        metadata.timestamp ? metadata.timestamp * 1000 : Date.now(),
      );
    });
    session.on('Runtime.bindingCalled', () => listener.onStir());
    session.on('Inspector.targetCrashed', () => {
      session.close("The phone's page has crashed");
      listener.onCrash();
    });
  }

  static async open(
    pipe: CdpPipe,
    targetId: string,
    url: string,
    version: string,
    listener: TabListener,
  ): Promise<Tab> {
    const { sessionId } = await pipe.root.send('Target.attachToTarget', { targetId, flatten: true });
    const tab = new Tab(pipe.session(sessionId), targetId, listener);
    const { session } = tab;
    const script = (name: string): string => fs.readFileSync(inPackage('dist/phone', `${name}.js`), 'utf8');
    const userAgent = `Mozilla/5.0 (Linux; Android ${ANDROID.release}; ${ANDROID.model}; wv) AppleWebKit/537.36 (KHTML, like Gecko) Version/4.0 Chrome/${version} Mobile Safari/537.36`;
    await Promise.all([
      session.send('Inspector.enable'),
      session.send('Page.enable', {}),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: PROBE_BINDING, executionContextName: PROBE_WORLD }),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: script('probe'), worldName: PROBE_WORLD }),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: script('app-globals') }),
      session.send('Page.setInterceptFileChooserDialog', { enabled: true }),
      session.send('Emulation.setUserAgentOverride', { userAgent, platform: 'Linux armv81' }),
      session.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: 5 }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      tab.turn(0),
    ]);
    const loaded = new Promise((resolve) => session.on('Page.loadEventFired', resolve));
    const { errorText } = await session.send('Page.navigate', { url });
    if (errorText) throw new Error(errorText);
    await tab.answer(loaded);
    return tab;
  }

  /** The context in which the served app's own globals are, else the phone's. */
  mainWorld(ofSite: boolean): number | undefined {
    return this.mainWorlds.get(ofSite ? (this.siteFrame ?? '') : this.id);
  }

  async turn(rotation: Rotation, density = DENSITY): Promise<void> {
    this.density = density;
    const { width, height } = sizeAt(rotation);
    const size = { width: Math.round(width / density), height: Math.round(height / density) };
    await this.session.send('Emulation.setDeviceMetricsOverride', {
      ...size,
      screenWidth: size.width,
      screenHeight: size.height,
      deviceScaleFactor: density,
      mobile: true,
      screenOrientation: { type: ORIENTATIONS[rotation], angle: rotation * 90 },
    });
  }

  /** Undefined where a dialog stops the page first. The work is then done once that closes. */
  async answer<T>(work: Promise<T>): Promise<T | undefined> {
    let release = (): void => {};
    const stopped = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
    if (this.dialog) release();
    this.onDialog.add(release);
    try {
      const result = await within(ANSWER_PATIENCE_MS, Promise.race([work, stopped]));
      if (result === TIMED_OUT) throw new Error('the app is not responding');
      return result;
    } finally {
      this.onDialog.delete(release);
    }
  }

  system<M extends keyof SystemApi>(
    method: M,
    ...args: Parameters<SystemApi[M]>
  ): Promise<Answer<SystemApi[M]> | undefined> {
    return this.call(undefined, `${SYSTEM_GLOBAL}.${method}`, args);
  }

  /** The answer of each frame that has one. A frame may go at any moment. */
  async probe<M extends keyof ProbeApi>(method: M, ...args: Parameters<ProbeApi[M]>): Promise<Answer<ProbeApi[M]>[]> {
    const answers = [...this.probes].map(([frame, context]) =>
      this.call<Answer<ProbeApi[M]>>(context, `${PROBE_GLOBAL}.${method}`, args).catch((error: unknown) => {
        if (frame === this.id) throw error;
        return undefined;
      }),
    );
    return (await Promise.all(answers)).flatMap((answer) => (answer === undefined ? [] : [answer]));
  }

  /** Resolves once the page has handled all input so far, loaded what that led to, and drawn it. */
  async drawn(): Promise<void> {
    // Only the top frame is sure to be drawn at all.
    const draw = (): Promise<unknown> => this.call(this.probes.get(this.id), `${PROBE_GLOBAL}.drawn`, []);
    await draw();
    if (this.loading.size === 0) return;
    const loaded = await until(() => this.loading.size === 0 || this.dialog !== undefined, LOAD_PATIENCE_MS);
    if (!loaded) this.loading.clear();
    await draw();
  }

  /** Resolves once the served app is on that entry of its history. */
  async goBack(entryId: number): Promise<void> {
    const before = this.navigations;
    await this.session.send('Page.navigateToHistoryEntry', { entryId });
    await until(() => this.navigations > before || this.dialog !== undefined, BACK_PATIENCE_MS);
  }

  private async call<T>(contextId: number | undefined, name: string, args: unknown[]): Promise<T | undefined> {
    const expression = `${name}(${args.map((arg) => JSON.stringify(arg) ?? 'undefined').join()})`;
    const reply = await this.answer(
      this.session.send('Runtime.evaluate', { expression, contextId, awaitPromise: true, returnByValue: true }),
    );
    const thrown = reply?.exceptionDetails;
    if (thrown) throw new Error(thrown.exception?.description ?? thrown.text);
    return reply?.result.value as T | undefined;
  }

  private watchFrames(listener: TabListener): void {
    const { session, probes, mainWorlds, loading } = this;
    session.on('Runtime.executionContextCreated', ({ context }) => {
      const { frameId, isDefault } = context.auxData as { frameId: string; isDefault: boolean };
      if (isDefault) mainWorlds.set(frameId, context.id);
      else if (context.name === PROBE_WORLD) probes.set(frameId, context.id);
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) => {
      for (const contexts of [probes, mainWorlds]) {
        for (const [frame, context] of contexts) if (context === executionContextId) contexts.delete(frame);
      }
    });
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => {
      if (parentFrameId !== this.id) return;
      this.siteFrame = frameId;
      // What an earlier start of the app left there is no way back.
      session.post('Page.resetNavigationHistory');
    });
    session.on('Page.frameDetached', ({ frameId }) => {
      loading.delete(frameId);
      if (frameId === this.siteFrame) this.siteFrame = undefined;
    });
    session.on('Page.frameNavigated', () => this.navigations++);
    session.on('Page.navigatedWithinDocument', () => this.navigations++);
    session.on('Page.frameStartedLoading', ({ frameId }) => frameId === this.siteFrame && loading.add(frameId));
    session.on('Page.frameStoppedLoading', ({ frameId }) => loading.delete(frameId) && listener.onStir());
  }
}
