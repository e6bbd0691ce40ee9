import { useEffectEvent, useLayoutEffect } from 'react';

export interface Shortcut {
  /** By `KeyboardEvent.key`. */
  keys: Record<string, () => void>;
  /** For the page's footer: the keys as shown, then what they do. */
  hint?: [string, string];
}

export function useShortcuts(shortcuts: Shortcut[]): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || belongsToTarget(event)) return;
    const act = shortcuts.find(({ keys }) => Object.hasOwn(keys, event.key))?.keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  });
  // Before the page is painted, so that no key pressed on seeing it is lost.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}

/** Whether the focused element has its own use for the key. */
function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('input[type=search]')) return !['ArrowUp', 'ArrowDown', 'Enter'].includes(key);
  if (target.matches('select')) return true;
  if (key === 'Enter') return target.matches('a, button, summary');
  if (key === ' ') return target.matches('button:not([role=tab]), summary, [type=checkbox]');
  return key.startsWith('Arrow') && target.matches('[type=range], [data-scrolls]');
}
