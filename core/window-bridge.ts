// What passes between the page, Electron's main process and the engine, as types alone.

export type Theme = 'system' | 'light' | 'dark';

export interface PathRequest {
  title: string;
  kind: 'file' | 'folder' | 'save';
  /** Where to start looking. */
  start?: string;
  /** With no dot. */
  extensions?: string[];
}

export interface EngineState {
  state: 'up' | 'starting' | 'down';
  /** What is known of why it is down. */
  why?: string;
}

/** What the page may ask of its window. */
export interface WindowCalls {
  choosePath(request: PathRequest): string | null;
  /** What the menus show, and how many jobs closing the window would stop. */
  describePage(page: PageDescription): EngineState;
  restartEngine(): void;
}

export interface PageDescription {
  sections: { title: string; link: string }[];
  theme: Theme;
  jobs: number;
}

/** What the window tells its page. */
export type WindowCommand =
  | { type: 'go'; link: string }
  | { type: 'history'; delta: number }
  | { type: 'open-file' }
  | { type: 'shortcuts' }
  | { type: 'theme'; theme: Theme }
  | ({ type: 'engine' } & EngineState);

/** `window.faillab`, in Electron alone. */
export interface WindowBridge {
  call<Name extends keyof WindowCalls>(
    name: Name,
    ...input: Parameters<WindowCalls[Name]>
  ): Promise<ReturnType<WindowCalls[Name]>>;
  /** Returns the way to stop. */
  onCommand(listener: (command: WindowCommand) => void): () => void;
  /** Of a dropped `File`. Empty where it has none. */
  pathOf(file: object): string;
}

/** `FAILLAB_WINDOW`, as JSON: all that the window needs to start an engine itself. */
export interface WindowLaunch {
  lab: string;
  /** The command of an engine that speaks these messages to its parent. */
  engine: [string, ...string[]];
  /** Such as `#/runs/ID`. */
  route?: string;
}

/** `ready`: no other window has this lab, so the engine may listen. */
export type WindowMessage = 'ready' | 'shown' | 'handed-over';
/** An engine whose channel closes with no `quit` has died. */
export type EngineMessage = { url: string } | 'quit';
