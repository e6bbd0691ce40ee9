import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { go, LIBRARY_LINK } from '../route.ts';
import { useShortcuts, type Shortcut } from './keys.ts';
import { Notice } from './notice.tsx';
import './page.css';

export interface Crumb {
  label: string;
  link?: string;
}

interface Props {
  /** The way here from the list of runs. */
  trail?: Crumb[];
  shortcuts?: Shortcut[];
  /** For the right of the top bar. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** What every page has: where it is, its keys, and whether the lab still answers. */
export function Page({ trail = [], shortcuts = [], aside, children }: Props): ReactNode {
  const lost = useField(useWorkspace().index, 'lost');
  const crumbs = [{ label: 'Runs', link: trail.length > 0 ? LIBRARY_LINK : undefined }, ...trail];
  const parent = crumbs.at(-2)?.link;
  const all: Shortcut[] = parent
    ? [...shortcuts, { keys: { Escape: () => go(parent) }, hint: ['Esc', 'back'] }]
    : shortcuts;
  useShortcuts(all);
  return (
    <div className="page">
      <header className="page-top line">
        <img src="icon.svg" alt="" width={18} height={18} />
        <strong>Failure Lab</strong>
        <nav className="line" aria-label="Breadcrumb">
          {crumbs.map(({ label, link }, index) => (
            <Fragment key={label}>
              {index > 0 && <ChevronRight className="muted" />}
              {link ? <a href={link}>{label}</a> : <span aria-current="page">{label}</span>}
            </Fragment>
          ))}
        </nav>
        <div className="page-aside line muted">{aside}</div>
      </header>
      {lost && (
        <Notice tone="bad">The lab is not answering, so this may be out of date. Start it with `faillab app`.</Notice>
      )}
      <main>{children}</main>
      <footer className="page-keys muted">
        {all.map(({ hint }) => hint && <Hint key={hint[0]} keys={hint[0]} does={hint[1]} />)}
      </footer>
    </div>
  );
}

function Hint({ keys, does }: { keys: string; does: string }): ReactNode {
  return (
    <span>
      {keys.split(' ').map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
      {does}
    </span>
  );
}
