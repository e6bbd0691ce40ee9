import type { Protocol } from 'devtools-protocol';
import type { Sink } from '../../sink.ts';
import type { CdpPipe, CdpSession } from '../../taps/cdp/cdp-pipe.ts';
import type { ConsoleLog } from './console-log.ts';
import { DomStream } from './dom-stream.ts';
import { Frame, Frames } from './frames.ts';
import type { NetworkLog } from './network-log.ts';
import { pageScript } from './page-script.ts';
import { DOM_BINDING, PROBE_BINDING, PROBE_WORLD, TRACED_REPORT } from './page/reports.ts';
import type { FrameSnapshot, Report, TracedReport } from './page/reports.ts';
import type { Traffic } from './traffic/traffic.ts';

/** What all the tabs of a browser share. */
export interface TabHost {
  sink: Sink;
  pipe: CdpPipe;
  network: NetworkLog;
  traffic: Traffic;
  console: ConsoleLog;
  onActivity(): void;
  onReport(tab: Tab, frame: Frame, report: Report): void;
  onTraced(tab: Tab, frame: Frame, report: TracedReport, stack: Protocol.Runtime.CallFrame[]): void;
}

/** Watches one tab, with its frames in whatever process they are. */
export class Tab {
  readonly window: string;
  readonly targetId: string;
  readonly session: CdpSession;
  readonly frames: Frames;
  readonly dom: DomStream;
  /** Resolves once the lab's scripts will run in its next page. */
  readonly ready: Promise<unknown>;
  private readonly host: TabHost;
  private readonly frameSessions = new Map<string, CdpSession>();
  /** The contexts of isolated worlds, the probe's and agents', each as its session and id. */
  private readonly isolated = new Set<string>();
  private lastSnapshot = 0;
  location = 'about:blank';
  loaded = false;
  dialog: { kind: string; message: string } | undefined;
  state: 'open' | 'crashed' | 'closed' = 'open';

  constructor(host: TabHost, window: string, targetId: string, session: CdpSession) {
    this.host = host;
    this.window = window;
    this.targetId = targetId;
    this.session = session;
    this.frames = new Frames(targetId);
    this.dom = new DomStream(host.sink, window);
    this.watchPage();
    this.ready = this.instrument(session);
  }

  /** Records the whole page, now that one of its frames has a new snapshot. `before` dates it ahead of an input. */
  snapshot(frame: Frame, snapshot: FrameSnapshot, before?: number): void {
    frame.snapshot = snapshot;
    const { sink } = this.host;
    const main = this.frames.main?.snapshot;
    if (!main) return;
    this.dom.flush();
    const { location, title, viewport } = main;
    // It holds the other frames' latest snapshots too, so it cannot be older than they are.
    const t = before ?? Math.max(this.lastSnapshot, sink.fromEpoch(snapshot.time));
    this.lastSnapshot = t;
    const tree = sink.put(JSON.stringify(this.frames.tree()));
    sink.emit({
      type: 'snapshot',
      t,
      window: this.window,
      location,
      title,
      viewport,
      tree,
      lagMs: Math.round(snapshot.lagMs),
      document: this.dom.document,
    });
  }

  isIsolated(targetId: string | undefined, contextId: number): boolean {
    return this.isolated.has(`${this.frames.get(targetId ?? '')?.session.id} ${contextId}`);
  }

  close(): void {
    this.state = 'closed';
    this.dom.endDocument();
    for (const session of [this.session, ...this.frameSessions.values()]) this.detach(session);
    this.host.sink.emit({ type: 'window', window: this.window, change: 'close' });
  }

  private watchPage(): void {
    const { session, window } = this;
    const { sink } = this.host;
    session.on('Page.loadEventFired', () => {
      this.loaded = true;
      sink.emit({ type: 'navigation', window, phase: 'load', location: this.location });
    });
    session.on('Page.javascriptDialogOpening', ({ type, message }) => {
      this.dialog = { kind: type, message };
      sink.emit({ type: 'dialog', window, change: 'open', ...this.dialog });
    });
    session.on('Page.javascriptDialogClosed', ({ result }) => {
      if (this.dialog) sink.emit({ type: 'dialog', window, change: 'close', ...this.dialog, accepted: result });
      this.dialog = undefined;
    });
    session.on('Inspector.targetCrashed', () => {
      this.state = 'crashed';
      this.dom.endDocument();
      this.frames.remove(() => true);
      this.host.network.forget((request) => request.session === session);
      session.abandonCalls('The tab has crashed');
      sink.emit({ type: 'window', window, change: 'crash' });
    });
    session.on('Inspector.targetReloadedAfterCrash', () => (this.state = 'open'));
    session.post('Inspector.enable');
    // A headless page does not have the focus until it is clicked, and until then fires no focus events.
    session.post('Emulation.setFocusEmulationEnabled', { enabled: true });
  }

  /** The target is paused until the last of these commands, so the probe is there before the page's first script. */
  private instrument(session: CdpSession): Promise<unknown> {
    this.watchFrames(session);
    this.watchReports(session);
    this.host.console.watch(session, this.window);
    this.host.network.watch(session, this.window);
    session.post('Page.enable', {});
    session.post('Runtime.enable');
    session.post('Runtime.addBinding', { name: PROBE_BINDING, executionContextName: PROBE_WORLD });
    session.post('Runtime.addBinding', { name: DOM_BINDING });
    session.post('Page.addScriptToEvaluateOnNewDocument', { source: pageScript('dom'), runImmediately: true });
    session.post('Page.addScriptToEvaluateOnNewDocument', {
      source: pageScript('probe'),
      worldName: PROBE_WORLD,
      runImmediately: true,
    });
    this.host.traffic.watchPage(session, this.window);
    session.post('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter: [{ type: 'iframe' }, { type: 'worker' }],
    });
    return session.send('Runtime.runIfWaitingForDebugger').catch(() => {});
  }

  private watchFrames(session: CdpSession): void {
    const { frames, host } = this;
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const child = host.pipe.session(sessionId);
      this.frameSessions.set(sessionId, child);
      if (targetInfo.type === 'worker') host.traffic.watchWorker(child, this.window);
      else void this.instrument(child);
    });
    session.on('Target.detachedFromTarget', ({ sessionId }) => {
      const child = this.frameSessions.get(sessionId);
      this.frameSessions.delete(sessionId);
      if (child) this.detach(child);
    });
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => frames.setParent(frameId, parentFrameId));
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === this.targetId) {
        this.loaded = false;
        this.dom.endDocument();
      }
      this.navigated(frame.id, 'commit', frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''));
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => this.navigated(frameId, 'in-page', url));
    session.on('Runtime.executionContextCreated', ({ context }) => {
      const { frameId, isDefault } = context.auxData as { frameId?: string; isDefault?: boolean };
      this.isolated[isDefault ? 'delete' : 'add'](`${session.id} ${context.id}`);
      if (context.name === PROBE_WORLD && frameId) frames.add(new Frame(frameId, session, context.id));
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) => {
      frames.remove((frame) => frame.session === session && frame.contextId === executionContextId);
    });
    session.on('Runtime.executionContextsCleared', () => frames.remove((frame) => frame.session === session));
  }

  private watchReports(session: CdpSession): void {
    const { frames, host } = this;
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      host.onActivity();
      if (name === DOM_BINDING) return this.dom.add(payload);
      const frame = frames.inContext(session, executionContextId);
      if (frame) host.onReport(this, frame, JSON.parse(payload) as Report);
    });
    session.on('Runtime.consoleAPICalled', ({ args: [head, payload], executionContextId, stackTrace }) => {
      const frame = head?.value === TRACED_REPORT && frames.inContext(session, executionContextId);
      if (frame)
        host.onTraced(this, frame, JSON.parse(String(payload?.value)) as TracedReport, stackTrace?.callFrames ?? []);
    });
  }

  private navigated(frameId: string, phase: 'commit' | 'in-page', location: string): void {
    const subframe = frameId !== this.targetId;
    if (!subframe) this.location = location;
    this.host.onActivity();
    this.host.sink.emit({ type: 'navigation', window: this.window, phase, location, ...(subframe && { subframe }) });
  }

  private detach(session: CdpSession): void {
    session.close('The tab has closed');
    this.frames.remove((frame) => frame.session === session);
    this.host.network.forget((request) => request.session === session);
  }
}
