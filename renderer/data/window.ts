import type { EngineState, WindowBridge } from '../../core/window-bridge.ts';
import { Store } from './store.ts';

/** Undefined in a browser. */
export const bridge = (window as { faillab?: WindowBridge }).faillab;

/** As the window knows it. A browser knows only whether the lab answers. */
export const engine = new Store<EngineState>({ state: 'up' });
