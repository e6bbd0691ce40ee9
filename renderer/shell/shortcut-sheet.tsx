import type { ReactNode } from 'react';
import { Dialog } from '../parts/dialog.tsx';
import { useListedShortcuts, useShortcuts, type ListedShortcut } from '../parts/keys.ts';
import { Keys } from '../parts/page.tsx';
import './shortcut-sheet.css';

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const shortcuts = useListedShortcuts();
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} wide>
      <Toggle onClose={onClose} />
      <div className="shortcut-sheet stack" tabIndex={0} role="group" aria-label="Shortcuts">
        <Group title="On this page" shortcuts={shortcuts.filter(({ fallback }) => !fallback)} />
        <Group title="Everywhere" shortcuts={shortcuts.filter(({ fallback }) => fallback)} />
      </div>
    </Dialog>
  );
}

function Toggle({ onClose }: { onClose: () => void }): ReactNode {
  useShortcuts([{ keys: { '?': onClose }, hint: ['?', 'close'] }]);
  return null;
}

function Group({ title, shortcuts }: { title: string; shortcuts: ListedShortcut[] }): ReactNode {
  if (shortcuts.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <dl>
        {shortcuts.map(({ hint: [keys, does] }) => (
          <div key={`${keys} ${does}`}>
            <dt>
              <Keys keys={keys} />
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
