import type { Theme } from '../../core/window-bridge.ts';
import { Store } from './store.ts';

export const THEMES: Theme[] = ['system', 'light', 'dark'];

const KEY = 'failure-lab:theme';
const systemDark = matchMedia('(prefers-color-scheme: dark)');

function stored(): Theme {
  try {
    return THEMES.find((each) => each === localStorage.getItem(KEY)) ?? 'system';
  } catch {
    return 'system';
  }
}

export const appearance = new Store<{ theme: Theme }>({ theme: stored() });

export function setTheme(theme: Theme): void {
  appearance.update({ theme });
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // It lasts as long as the page.
  }
}

export function nextTheme(): void {
  setTheme(THEMES[(THEMES.indexOf(appearance.value.theme) + 1) % THEMES.length] ?? 'system');
}

/** Keeps `data-theme` on the root at `light` or `dark`, which is all that style sheets go by. */
export function applyTheme(): void {
  const apply = (): void => {
    const { theme } = appearance.value;
    document.documentElement.dataset.theme = theme !== 'system' ? theme : systemDark.matches ? 'dark' : 'light';
  };
  appearance.subscribe(apply);
  systemDark.addEventListener('change', apply);
  apply();
}
