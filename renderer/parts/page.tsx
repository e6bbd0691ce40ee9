import { ChevronRight } from 'lucide-react';
import { Fragment, useContext, type ReactNode } from 'react';
import { useWorkspace } from '../data/workspace.ts';
import { go, LIBRARY_LINK } from '../route.ts';
import { useListedShortcuts, useShortcuts, type Shortcut } from './keys.ts';
import { SectionsContext } from './section.ts';
import { EngineNotice, JobsUnderWay, ThemeButton } from './status.tsx';
import './page.css';

export interface Crumb {
  label: string;
  link?: string;
}

interface Props {
  /** The way here from the section's first page. */
  trail?: Crumb[];
  shortcuts?: Shortcut[];
  /** For the right of the top bar. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** What every page has: the sections, where it is, its keys, and whether the lab still answers. */
export function Page({ trail = [], shortcuts = [], aside, children }: Props): ReactNode {
  const { sections, current } = useContext(SectionsContext);
  const parent = trail.length > 0 ? (trail.at(-2)?.link ?? current?.link ?? LIBRARY_LINK) : undefined;
  useShortcuts(
    parent ? [...shortcuts, { keys: { Escape: () => go(parent) }, hint: ['Esc', 'back'], fallback: true }] : shortcuts,
  );
  return (
    <div className="page">
      <header className="page-top line">
        <img src={useWorkspace().source.inline?.icon ?? 'icon.svg'} alt="" width={18} height={18} />
        <strong>Failure Lab</strong>
        <nav className="page-sections" aria-label="Sections">
          {sections.map(({ title, link, Icon }) => (
            <a key={link} className="line" href={link} aria-current={link === current?.link || undefined}>
              <Icon />
              {title}
            </a>
          ))}
        </nav>
        {trail.length > 0 && (
          <nav className="page-trail line" aria-label="Breadcrumb">
            {trail.map(({ label, link }, index) => (
              <Fragment key={label}>
                {index > 0 && <ChevronRight className="muted" />}
                {link ? <a href={link}>{label}</a> : <span aria-current="page">{label}</span>}
              </Fragment>
            ))}
          </nav>
        )}
        <div className="page-aside line muted">{aside}</div>
        <JobsUnderWay />
        <ThemeButton />
      </header>
      <EngineNotice />
      <main>{children}</main>
      <Footer />
    </div>
  );
}

function Footer(): ReactNode {
  // The key for the sheet stays in sight, however many others there are.
  const shortcuts = useListedShortcuts().toSorted((a, b) => Number('?' in b.keys) - Number('?' in a.keys));
  return (
    <footer className="page-keys muted">
      {shortcuts.map(
        ({ hint: [keys, does], quiet }) =>
          !quiet && (
            <span key={`${keys} ${does}`}>
              <Keys keys={keys} />
              {does}
            </span>
          ),
      )}
    </footer>
  );
}

export function Keys({ keys }: { keys: string }): ReactNode {
  return keys.split(' ').map((key) => <kbd key={key}>{key}</kbd>);
}
