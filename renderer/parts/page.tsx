import { ChevronRight } from 'lucide-react';
import { Fragment, useContext, type ReactNode } from 'react';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { go, LIBRARY_LINK } from '../route.ts';
import { useListedShortcuts, useShortcuts, type Shortcut } from './keys.ts';
import { Notice } from './notice.tsx';
import { SectionsContext } from './section.ts';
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
  const lost = useField(useWorkspace().index, 'lost');
  const { sections, current } = useContext(SectionsContext);
  const parent = trail.length > 0 ? (trail.at(-2)?.link ?? current?.link ?? LIBRARY_LINK) : undefined;
  useShortcuts(
    parent ? [...shortcuts, { keys: { Escape: () => go(parent) }, hint: ['Esc', 'back'], fallback: true }] : shortcuts,
  );
  return (
    <div className="page">
      <header className="page-top line">
        <img src="icon.svg" alt="" width={18} height={18} />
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
      </header>
      {lost && (
        <Notice tone="bad">The lab is not answering, so this may be out of date. Start it with `faillab app`.</Notice>
      )}
      <main>{children}</main>
      <Footer />
    </div>
  );
}

function Footer(): ReactNode {
  return (
    <footer className="page-keys muted">
      {useListedShortcuts().map(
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
