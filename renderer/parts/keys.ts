import { createContext, useContext, useLayoutEffect, useState, useSyncExternalStore } from 'react';
import { Store } from '../data/store.ts';

export interface Shortcut {
  /** By `KeyboardEvent.key`, or as `Mod+z` and `Mod+Shift+z` for Ctrl (⌘ on a Mac). */
  keys: Record<string, () => void>;
  /** For the footer and the `?` sheet: the keys as shown, with spaces between, then what they do. */
  hint?: [string, string];
  /** Left out of the footer. */
  quiet?: boolean;
  /** Gives way to every other use of its keys. */
  fallback?: boolean;
}

interface Holder {
  order: number;
  scope: Element | null;
  shortcuts: Shortcut[];
}

/** The dialog that a component is in. While one is open, only the shortcuts from inside it work. */
export const KeyScope = createContext<Element | null>(null);

export const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

export type ListedShortcut = Shortcut & Required<Pick<Shortcut, 'hint'>>;

const holders = new Map<number, Holder>();
const listed = new Store<{ shortcuts: ListedShortcut[]; text: string }>({ shortcuts: [], text: '' });
let made = 0;

/** Any component may call this. Where two want a key, the one that appeared later, or lies deeper, has it. */
export function useShortcuts(shortcuts: Shortcut[]): void {
  const [order] = useState(() => ++made);
  const scope = useContext(KeyScope);
  // Before the page is painted, so that no key pressed on seeing it is lost.
  useLayoutEffect(() => {
    holders.set(order, { order, scope, shortcuts });
    relist();
  });
  useLayoutEffect(
    () => () => {
      holders.delete(order);
      relist();
    },
    [order],
  );
}

/** The page's shortcuts that have a key left, for showing: their functions may be stale. */
export function useListedShortcuts(): ListedShortcut[] {
  return useSyncExternalStore(listed.subscribe, () => listed.value.shortcuts);
}

/** By precedence. */
function activeIn(scope: Element | null): Shortcut[] {
  return [...holders.values()]
    .filter((holder) => holder.scope === scope)
    .sort((a, b) => b.order - a.order)
    .flatMap(({ shortcuts }) => shortcuts)
    .sort((a, b) => Number(a.fallback ?? false) - Number(b.fallback ?? false));
}

function relist(): void {
  const taken = new Set<string>();
  const shortcuts = activeIn(null).filter((shortcut): shortcut is ListedShortcut => {
    const keys = Object.keys(shortcut.keys);
    const free = keys.filter((key) => !taken.has(key));
    for (const key of free) taken.add(key);
    return shortcut.hint !== undefined && (free.length > 0 || keys.length === 0);
  });
  const text = JSON.stringify(shortcuts.map(({ hint, quiet }) => [hint, quiet]));
  if (text !== listed.value.text) listed.update({ shortcuts, text });
}

addEventListener('keydown', (event) => {
  if (event.defaultPrevented || event.isComposing) return;
  const name = nameOf(event);
  if (name === undefined || belongsToTarget(event.target, name)) return;
  const focused = event.target instanceof Element ? event.target.closest('dialog:modal') : null;
  const scope = focused ?? [...document.querySelectorAll('dialog:modal')].at(-1) ?? null;
  const act = activeIn(scope).find(({ keys }) => Object.hasOwn(keys, name))?.keys[name];
  if (!act) return;
  event.preventDefault();
  act();
});

function nameOf(event: KeyboardEvent): string | undefined {
  const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
  if (event.getModifierState('AltGraph')) return key;
  if (altKey) return undefined;
  if (!ctrlKey && !metaKey) return key;
  return `Mod+${shiftKey ? 'Shift+' : ''}${key.length === 1 ? key.toLowerCase() : key}`;
}

const TEXT_FIELD =
  'textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=range], [type=button], [type=file])';

/** Whether the focused element has its own use for the key. */
function belongsToTarget(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof Element) || ['Mod+Enter', 'Mod+s', 'Mod+o'].includes(key)) return false;
  if (target.matches('input[type=search]')) return !['ArrowUp', 'ArrowDown', 'Enter'].includes(key);
  if (target.matches(`select, ${TEXT_FIELD}`)) return true;
  if (key === 'Enter') return target.matches('a, button, summary');
  if (key === ' ') return target.matches('button:not([role=tab]), summary, [type=checkbox], [type=radio]');
  return key.startsWith('Arrow') && target.matches('[type=range], [type=radio], [data-scrolls]');
}
