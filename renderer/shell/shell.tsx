import { useContext, useState, type ReactNode } from 'react';
import { useShortcuts } from '../parts/keys.ts';
import { SectionsContext } from '../parts/section.ts';
import { go } from '../route.ts';
import { ShortcutSheet } from './shortcut-sheet.tsx';

/** What works on every page. */
export function Shell(): ReactNode {
  const { sections } = useContext(SectionsContext);
  const [sheet, setSheet] = useState(false);
  useShortcuts([
    { keys: { '?': () => setSheet(true) }, hint: ['?', 'all keys'], fallback: true },
    ...sections.map(({ key, link, title }) => ({
      keys: { [key]: () => go(link) },
      hint: [`Shift+${key}`, `go to ${title}`] satisfies [string, string],
      quiet: true,
      fallback: true,
    })),
  ]);
  return sheet && <ShortcutSheet onClose={() => setSheet(false)} />;
}
