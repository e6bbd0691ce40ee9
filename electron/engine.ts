import { spawn, type ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import type { EngineMessage, EngineState, WindowLaunch, WindowMessage } from '../core/window-bridge.ts';

const LAST_WORDS = 600;

/**
 * The window's end of its line to the engine. At first that is the process which started the window. If it dies, the
 * window starts the next one itself.
 */
export class Engine extends EventEmitter<{ up: [url: string]; change: []; quit: [] }> {
  status: EngineState = { state: 'starting' };
  /** Only while it is up: another program may take a dead engine's port. */
  url: string | undefined;
  private readonly command: WindowLaunch['engine'] | undefined;
  private readonly env: NodeJS.ProcessEnv;

  constructor(command: WindowLaunch['engine'] | undefined, env: NodeJS.ProcessEnv) {
    super();
    this.command = command;
    this.env = env;
  }

  /** `url`: of a server that is already there, and is nobody's child or parent. */
  connect(url?: string): void {
    if (url) return this.heard({ url });
    if (!process.connected) return this.start();
    process.on('message', (message) => this.heard(message as EngineMessage));
    process.on('disconnect', () => this.set({ state: 'down' }));
    tellParent('ready');
  }

  restart(): void {
    if (this.status.state === 'down') this.start();
  }

  private start(): void {
    if (!this.command) throw new Error('Start the app with `faillab app`.');
    const [program, ...args] = this.command;
    this.set({ state: 'starting' });
    // It stops when its channel closes, so it ends with this process, however that ends.
    const child: ChildProcess = spawn(program, args, {
      env: this.env,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      windowsHide: true,
    });
    let said = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (said = (said + text).slice(-LAST_WORDS)));
    child.on('message', (message) => this.heard(message as EngineMessage));
    child.on('error', (error) => this.set({ state: 'down', why: (said = error.message) }));
    child.on('exit', (code, signal) =>
      this.set({ state: 'down', why: said.trim() || `It ended with ${signal ?? `exit code ${code}`}.` }),
    );
  }

  private heard(message: EngineMessage): void {
    if (message === 'quit') return void this.emit('quit');
    this.set({ state: 'up' }, message.url);
    this.emit('up', message.url);
  }

  private set(status: EngineState, url?: string): void {
    this.status = status;
    this.url = url;
    this.emit('change');
  }
}

export function tellParent(message: WindowMessage, then: () => void = () => {}): void {
  if (process.connected) process.send?.(message, then);
  else then();
}
