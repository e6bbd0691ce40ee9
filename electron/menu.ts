import { Menu, shell, type MenuItemConstructorOptions as Item } from 'electron';
import type { PageDescription, Theme, WindowCommand } from '../core/window-bridge.ts';

export interface MenuActions {
  lab: string | undefined;
  tell(this: void, command: WindowCommand): void;
  reload(this: void): void;
  close(this: void): void;
}

const THEMES: Record<Theme, string> = { system: 'System', light: 'Light', dark: 'Dark' };
const SEPARATOR: Item = { type: 'separator' };

export function setMenus({ sections, theme }: PageDescription, { lab, tell, reload, close }: MenuActions): void {
  const mac = process.platform === 'darwin';
  const item = (label: string, accelerator: string | undefined, command: WindowCommand): Item => ({
    label,
    accelerator,
    click: () => tell(command),
  });
  // By closing the window, which asks first if that would stop a job.
  const quit: Item = { label: 'Quit', accelerator: 'CmdOrCtrl+Q', click: close };
  const appMenu: Item = {
    role: 'appMenu',
    submenu: [
      { role: 'about' },
      SEPARATOR,
      { role: 'hide' },
      { role: 'hideOthers' },
      { role: 'unhide' },
      SEPARATOR,
      quit,
    ],
  };
  const file: Item[] = [
    item('New Recording', 'CmdOrCtrl+N', { type: 'go', link: '#/record' }),
    item('New Task', 'CmdOrCtrl+Shift+N', { type: 'go', link: '#/record/task' }),
    item('Open File…', 'CmdOrCtrl+O', { type: 'open-file' }),
    SEPARATOR,
    { label: "Show the Lab's Folder", enabled: lab !== undefined, click: () => void shell.openPath(lab ?? '') },
    SEPARATOR,
    mac ? { role: 'close' } : quit,
  ];
  const view: Item[] = [
    {
      label: 'Theme',
      submenu: (Object.keys(THEMES) as Theme[]).map((each) => ({
        ...item(THEMES[each], undefined, { type: 'theme', theme: each }),
        type: 'radio',
        checked: each === theme,
      })),
    },
    SEPARATOR,
    ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'] as const).map((role) => ({ role })),
    SEPARATOR,
    { label: 'Reload', accelerator: 'CmdOrCtrl+R', click: reload },
    { role: 'toggleDevTools' },
  ];
  const go: Item[] = [
    item('Back', mac ? 'Cmd+[' : 'Alt+Left', { type: 'history', delta: -1 }),
    item('Forward', mac ? 'Cmd+]' : 'Alt+Right', { type: 'history', delta: 1 }),
    SEPARATOR,
    ...sections.map(({ title, link }, index) => item(title, `CmdOrCtrl+${index + 1}`, { type: 'go', link })),
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [appMenu] : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      { label: '&Go', submenu: go },
      { role: 'windowMenu' },
      { role: 'help', submenu: [item('Keyboard Shortcuts', 'CmdOrCtrl+/', { type: 'shortcuts' })] },
    ]),
  );
}
