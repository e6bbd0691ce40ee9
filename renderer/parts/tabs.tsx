import type { KeyboardEvent, ReactNode } from 'react';
import './tabs.css';

interface Props<Id> {
  label: string;
  tabs: { id: Id; title: string; count?: number }[];
  selected: Id;
  onSelect: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, selected, onSelect }: Props<Id>): ReactNode {
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const index = (tabs.findIndex(({ id }) => id === selected) + move + tabs.length) % tabs.length;
    onSelect(tabs[index]?.id ?? selected);
    event.currentTarget.querySelectorAll('button')[index]?.focus();
  };
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, title, count }) => (
        <button
          key={id}
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          // A click leaves the arrow keys with the page.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onSelect(id)}
        >
          {title}
          {count ? <span className="tabs-count">{count}</span> : null}
        </button>
      ))}
    </div>
  );
}
