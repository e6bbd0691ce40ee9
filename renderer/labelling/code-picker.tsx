import { Plus, Search } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { codeWithId, offeredCodes, type Code, type Codebook } from '../../core/labels/codebook.ts';
import type { Verdict } from '../../core/labels/entry.ts';
import { useShortcuts } from '../parts/keys.ts';
import { codeTone } from './code-badge.tsx';
import { CODE_KEYS } from './code-keys.ts';

type Codes = Pick<Verdict, 'primary' | 'secondary'>;

/** A click leaves the keys with the page. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}

interface Props {
  codebook: Codebook;
  value: Codes;
  onChange: (codes: Codes) => void;
}

/** A code's key makes it the primary; after a comma, a secondary. The last one touched is explained underneath. */
export function CodePicker({ codebook, value: { primary, secondary }, onChange }: Props): ReactNode {
  const [adding, setAdding] = useState(false);
  const [search, setSearch] = useState('');
  const [touched, setTouched] = useState(primary);
  const searchField = useRef<HTMLInputElement>(null);
  const offered = offeredCodes(codebook);
  // A code that was retired after it was given stays listed, so that it can be taken off.
  const listed = codebook.filter((code) => offered.includes(code) || [primary, ...secondary].includes(code.id));
  const found = listed.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));

  const choose = (id: string, asSecondary = adding): void => {
    const others = secondary.filter((each) => each !== id);
    if (!asSecondary) onChange({ primary: id, secondary: others });
    else if (id !== primary) onChange({ primary, secondary: secondary.includes(id) ? others : [...others, id] });
    setTouched(id);
    setAdding(false);
    setSearch('');
  };
  const onSearchKey = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (!['Enter', 'Escape'].includes(event.key) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (event.key === 'Escape') setSearch('');
    else if (!found[0]) return;
    else if (search.trim()) choose(found[0].id);
    event.currentTarget.blur();
  };
  const chooseByKey = (id: string): void => {
    // The Enter that follows is to save, and not to press whichever button was last clicked.
    if (document.activeElement instanceof HTMLElement && document.activeElement.matches('a, button, summary'))
      document.activeElement.blur();
    choose(id);
  };
  const letters = offered.flatMap(({ id }): [string, () => void][] => {
    const key = CODE_KEYS[id];
    return key ? [[key, () => chooseByKey(id)]] : [];
  });
  useShortcuts([
    { keys: Object.fromEntries(letters) },
    { keys: { ',': () => setAdding(!adding) }, hint: [',', 'then a key: secondary'] },
    { keys: { '/': () => searchField.current?.focus() }, hint: ['/', 'find a pattern by name'], quiet: true },
    { keys: adding ? { Escape: () => setAdding(false) } : {} },
  ]);

  return (
    <>
      <div className="line code-search">
        <span className={adding ? 'toned' : 'muted'} data-tone="accent" role="status">
          {adding ? 'Secondary: press its key' : 'Primary pattern'}
        </span>
        <label className="line push muted">
          <Search />
          <input
            ref={searchField}
            aria-label="Find a pattern"
            placeholder="Find (/)"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
            onKeyDown={onSearchKey}
          />
        </label>
      </div>
      <ul className="code-list" aria-label="Patterns" onPointerLeave={() => setTouched(primary)}>
        {found.map((code, index) => (
          <li
            key={code.id}
            data-tone={codeTone(code)}
            data-first={index > 0 && code.phase !== found[index - 1]?.phase}
            onPointerMove={() => setTouched(code.id)}
            onFocus={() => setTouched(code.id)}
          >
            <button
              type="button"
              className="line"
              aria-pressed={code.id === primary}
              onMouseDown={keepFocus}
              onClick={() => choose(code.id)}
            >
              <kbd aria-hidden>{CODE_KEYS[code.id]?.toUpperCase() ?? '/'}</kbd>
              <span className="clip">{code.name}</span>
            </button>
            {code.id === primary ? (
              <span className="code-role">primary</span>
            ) : (
              <button
                type="button"
                className="code-role"
                tabIndex={-1}
                aria-label={`Secondary: ${code.name}`}
                aria-pressed={secondary.includes(code.id)}
                onMouseDown={keepFocus}
                onClick={() => choose(code.id, true)}
              >
                {secondary.includes(code.id) ? 'secondary' : <Plus />}
              </button>
            )}
          </li>
        ))}
        {found.length === 0 && <li className="muted">No pattern has that in its name.</li>}
      </ul>
      <Definition code={search.trim() ? found[0] : codeWithId(codebook, touched)} />
    </>
  );
}

function Definition({ code }: { code: Code | undefined }): ReactNode {
  return (
    <div className="code-definition" role="note" aria-label="Definition">
      {code ? (
        <>
          <p>
            <strong>{code.name}.</strong> {code.definition}
          </p>
          {code.example && <p className="muted">Example: {code.example}</p>}
        </>
      ) : (
        <p className="muted">
          The primary pattern is the most specific cause at the earliest step. Those that it set off are secondary:
          press a comma, then their key. Choose or point at a pattern for its definition; <kbd>D</kbd> shows them all.
        </p>
      )}
    </div>
  );
}
