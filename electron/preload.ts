// All that the page has of Electron. The main process checks each call, and who made it.
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { WindowBridge, WindowCommand } from '../core/window-bridge.ts';

const bridge: WindowBridge = {
  call: (name, ...input) => ipcRenderer.invoke(`faillab:${name}`, ...input),
  onCommand(listener) {
    const onMessage = (_event: unknown, command: WindowCommand): void => listener(command);
    ipcRenderer.on('faillab:command', onMessage);
    return () => void ipcRenderer.removeListener('faillab:command', onMessage);
  },
  // Before Electron 29 a file carried its own path.
  pathOf: (file) => (webUtils ? webUtils.getPathForFile(file as File) : ((file as { path?: string }).path ?? '')),
};

contextBridge.exposeInMainWorld('faillab', bridge);
