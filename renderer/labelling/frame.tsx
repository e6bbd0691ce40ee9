import type { ReactNode } from 'react';
import type { Loaded } from '../data/use-load.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page, type Crumb } from '../parts/page.tsx';
import { AnnotatorButton } from './annotator.tsx';
import { LABELLING_LINK, labellingLink } from './links.ts';
import { OutboxNotice, SavedMark } from './outbox-status.tsx';
import type { Labels } from './use-labels.ts';
import './frame.css';

const TABS = {
  Studies: LABELLING_LINK,
  Agreement: labellingLink('agreement'),
  Codebook: labellingLink('codebook'),
  History: labellingLink('history'),
  'Import and export': labellingLink('files'),
};

interface Props {
  labels: Loaded<Labels>;
  /** A page has either a tab or a trail. */
  tab?: keyof typeof TABS;
  trail?: Crumb[];
  children: (labels: Labels) => ReactNode;
}

/** What every labelling page has: who is labelling, and whether their work is saved. */
export function Frame({ labels: { value, error }, tab, trail, children }: Props): ReactNode {
  const aside = (
    <>
      <SavedMark />
      <AnnotatorButton />
    </>
  );
  return (
    <Page trail={trail} aside={aside}>
      {tab && (
        <nav className="labelling-tabs" aria-label="Labelling">
          {Object.entries(TABS).map(([title, link]) => (
            <a key={link} href={link} aria-current={title === tab ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
      )}
      <OutboxNotice />
      {tab &&
        value?.problems.slice(0, 3).map((problem) => (
          <Notice key={problem} tone="warn">
            {problem}
          </Notice>
        ))}
      {!value && error && <Blank title="The labels cannot be shown">{error}</Blank>}
      {value && (tab ? <div className="labelling-sheet">{children(value)}</div> : children(value))}
    </Page>
  );
}
