import { Search } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { parseCompare } from '../campaign/compare-link.ts';
import { useShortcuts } from '../parts/keys.ts';
import { go, parsePlace, parseRoute } from '../route.ts';

export function SearchBox({ text, onChange }: { text: string; onChange: (text: string) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts([{ keys: { '/': () => input.current?.select() }, hint: ['/', 'search'] }]);
  return (
    <label className="control library-search">
      <Search className="muted" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search, or paste a link"
        value={text}
        onChange={({ target: { value } }) => followLink(value) || onChange(value)}
        onKeyDown={(event) => {
          // The list's keys work again, and the text stays.
          if (event.key !== 'Escape') return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
    </label>
  );
}

/** A copied link starts with the address of one launch. What follows its `#` works in every later one. */
function followLink(text: string): boolean {
  const hash = /^https?:\/\/\S+?(#\/\S+)$/.exec(text.trim())?.[1] ?? '';
  const leads = 'id' in parseRoute(hash) || parseCompare(parsePlace(hash).path) !== undefined;
  if (leads) go(hash);
  return leads;
}
