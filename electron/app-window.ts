import path from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import type { EngineState, PageDescription, WindowCommand } from '../core/window-bridge.ts';
import type { Engine } from './engine.ts';
import { setMenus } from './menu.ts';
import { answerPage, choosePath } from './page-calls.ts';
import { placeOnScreen, readSettings, saveSettings } from './settings.ts';

export const TITLE = 'Failure Lab';

/** A lab's one window. It outlives an engine that dies, and shows the next one's page at the same place. */
export class AppWindow {
  /** Closing asks no question. */
  quitting = false;
  private readonly window: BrowserWindow;
  private readonly engine: Engine;
  private readonly lab: string | undefined;
  private page: PageDescription;
  /** What was last loaded, less its fragment. */
  private address: string | undefined;
  /** Where to go once a page is there to go. */
  private route: string | undefined;
  private listening = false;

  constructor(engine: Engine, lab: string | undefined, route: string | undefined) {
    const { bounds, maximized, theme } = readSettings();
    this.engine = engine;
    this.lab = lab;
    this.route = route;
    this.page = { sections: [], theme, jobs: 0 };
    nativeTheme.themeSource = theme;
    this.showMenus();
    const preload = path.join(__dirname, 'preload.cjs');
    const window = (this.window = new BrowserWindow({
      title: TITLE,
      ...placeOnScreen(bounds),
      minWidth: 860,
      minHeight: 560,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#191b1f' : '#ffffff',
      webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
    }));
    if (maximized) window.maximize();
    window.on('page-title-updated', (event) => event.preventDefault());
    window.on('close', (event) => this.onClose(event));
    window.webContents.on(
      'render-process-gone',
      (_event, { reason }) => void this.offerAgain(`Its page ended (${reason}).`),
    );
    answerPage(window, () => this.address, {
      choosePath: (request) => choosePath(window, request),
      describePage: (page) => this.described(page),
      restartEngine: () => engine.restart(),
    });
    engine.on('change', () => {
      if (this.listening) this.tell({ type: 'engine', ...engine.status });
      else if (engine.status.state === 'down')
        void this.offerAgain(`Its engine has stopped. ${engine.status.why ?? ''}`);
    });
  }

  async load(url: string): Promise<void> {
    const [address = url, fragment] = url.split('#');
    const was = this.window.webContents.getURL().split('#')[1];
    const route = this.route?.replace(/^#/, '') ?? was ?? fragment;
    [this.address, this.route, this.listening] = [address, undefined, false];
    await this.window.loadURL(route ? `${address}#${route}` : address);
    // What lies behind has an old secret. The method moved in Electron 32.
    const { webContents } = this.window;
    if ('clear' in (webContents.navigationHistory ?? {})) webContents.navigationHistory.clear();
    else (webContents as unknown as { clearHistory(): void }).clearHistory();
  }

  /** For a second `faillab app`. */
  comeForward(route: string | undefined): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
    if (route && this.listening && this.engine.status.state === 'up') this.tell({ type: 'go', link: route });
    else this.route = route ?? this.route;
    this.engine.restart();
  }

  private tell(command: WindowCommand): void {
    if (!this.window.isDestroyed()) this.window.webContents.send('faillab:command', command);
  }

  private described(page: PageDescription): EngineState {
    const { sections, theme } = this.page;
    this.page = page;
    this.listening = true;
    if (page.theme !== theme) saveSettings({ theme: (nativeTheme.themeSource = page.theme) });
    if (page.theme !== theme || page.sections.length !== sections.length) this.showMenus();
    if (this.route) this.tell({ type: 'go', link: this.route });
    this.route = undefined;
    return this.engine.status;
  }

  private showMenus(): void {
    const { lab } = this;
    setMenus(this.page, {
      lab,
      tell: (command) => this.tell(command),
      reload: () => this.reload(),
      close: () => this.window.close(),
    });
  }

  private reload(): void {
    if (this.engine.status.state !== 'up') return this.engine.restart();
    this.listening = false;
    this.window.webContents.reload();
  }

  /** For when there is no page to say what is wrong. */
  private async offerAgain(detail: string): Promise<void> {
    if (this.quitting || this.window.isDestroyed()) return;
    this.listening = false;
    const question = { message: `${TITLE} cannot go on`, detail, buttons: ['Restart', 'Quit'], cancelId: 1 };
    const { response } = await dialog.showMessageBox(this.window, { type: 'error', ...question });
    if (this.window.isDestroyed()) return;
    if (response === 0) this.reload();
    else this.window.close();
  }

  private onClose(event: Electron.Event): void {
    const { window, page } = this;
    saveSettings({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
    if (this.quitting || page.jobs === 0 || this.engine.status.state !== 'up') return;
    event.preventDefault();
    const message =
      page.jobs === 1 ? 'A recording or replay is under way' : `${page.jobs} recordings and replays are under way`;
    const detail = 'Quitting interrupts what is running. All that has been recorded so far is kept.';
    void dialog
      .showMessageBox(window, { type: 'warning', message, detail, buttons: ['Keep Working', 'Quit'], cancelId: 0 })
      .then(({ response }) => {
        if (response === 0 || window.isDestroyed()) return;
        this.quitting = true;
        window.close();
      });
  }
}
