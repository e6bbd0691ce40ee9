// The window. The engine is the Node process that spawned this one; all that is shown comes from its server.
import { app, BrowserWindow, Menu, nativeTheme, session } from 'electron';

const TITLE = 'Failure Lab';

function confine(origin: string): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.on('will-download', (event) => event.preventDefault());
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => {
    answer({ cancel: !url.startsWith(`${origin}/`) && !/^(blob|data|devtools):/.test(url) });
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    // The app moves by its URL's fragment alone, which is not reported here.
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}

async function showApp(url: string | undefined): Promise<void> {
  if (!url) throw new Error('Start the app with `faillab app`.');
  await app.whenReady();
  confine(new URL(url).origin);
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      { role: 'windowMenu' },
    ]),
  );
  const window = new BrowserWindow({
    title: TITLE,
    width: 1400,
    height: 900,
    minWidth: 860,
    minHeight: 560,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#191b1f' : '#ffffff',
    webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  });
  window.on('page-title-updated', (event) => event.preventDefault());
  await window.loadURL(url);
  if (process.connected) process.send?.('shown');
}

app.setName(TITLE);
app.on('window-all-closed', () => app.quit());
// The engine has stopped, or was killed.
process.on('disconnect', () => app.quit());

showApp(process.env.FAILLAB_APP_URL).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  app.exit(1);
});
