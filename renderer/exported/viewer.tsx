// The app's run view, inside an exported HTML file.
import '../no-eval.ts';
import '../theme.css';
import { Layers, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { messageOf } from '../../core/errors.ts';
import type { PageIndex } from '../../core/exported-page.ts';
import { applyTheme, nextTheme } from '../data/theme.ts';
import { openWorkspace, WorkspaceContext } from '../data/workspace.ts';
import { useShortcuts } from '../parts/keys.ts';
import { Blank } from '../parts/notice.tsx';
import type { Section } from '../parts/section.ts';
import { Toasts } from '../parts/toast.tsx';
import { countOf } from '../parts/wording.ts';
import { campaignLink, parseRoute, replaceLink, runLink } from '../route.ts';
import { Pages } from '../shell/pages.tsx';
import { ShortcutSheet } from '../shell/shortcut-sheet.tsx';
import { DownloadLabels } from './download-labels.tsx';
import { PageFiles } from './page-files.ts';
import { ICON, pageSource, storageName } from './page-source.ts';
import { ExportedCampaign, ExportedRun } from './pages.tsx';
import { ReaderLabels } from './reader-labels.ts';

function sectionOf({ home, minimized }: PageIndex, actions: ReactNode): Section {
  const ofRun = home.page === 'run';
  return {
    title: `Exported ${home.page}`,
    Icon: ofRun ? Play : Layers,
    link: ofRun ? runLink(home.id) : campaignLink(home.id),
    key: 'R',
    match({ path }) {
      const named = parseRoute(path);
      const route = named.page === 'library' ? home : named;
      if (route.page !== 'run' && route.page !== 'campaign') return undefined;
      const View = route.page === 'run' ? ExportedRun : ExportedCampaign;
      const all = (
        <>
          {minimized && [home.id, minimized.from].includes(route.id) && (
            <a className="control" href={runLink(minimized.id)}>
              Minimised to {countOf(minimized.actions, 'action')}
            </a>
          )}
          {actions}
        </>
      );
      return { key: `${route.page}/${route.id}`, page: <View id={route.id} actions={all} /> };
    },
  };
}

function CommonKeys(): ReactNode {
  const [sheet, setSheet] = useState(false);
  useShortcuts([
    { keys: { '?': () => setSheet(true) }, hint: ['?', 'all keys'], fallback: true },
    { keys: { T: nextTheme }, hint: ['Shift+T', 'system, light or dark theme'], quiet: true, fallback: true },
  ]);
  return sheet && <ShortcutSheet onClose={() => setSheet(false)} />;
}

async function open(): Promise<ReactNode> {
  const files = await PageFiles.open();
  const reader = await ReaderLabels.open(storageName(files));
  const workspace = await openWorkspace(pageSource(files, reader));
  const section = sectionOf(
    files.index,
    <DownloadLabels reader={reader} name={`labels-${files.index.home.id}.jsonl`} />,
  );
  if (parseRoute(location.hash).page === 'library') replaceLink(section.link);
  return (
    <WorkspaceContext value={workspace}>
      <Pages sections={[section]}>
        <CommonKeys />
        <Toasts />
      </Pages>
    </WorkspaceContext>
  );
}

// A CI server may show this file over plain HTTP, where a browser withholds randomUUID. A label's id need only be unique.
if (!isSecureContext) Object.assign(crypto, { randomUUID: () => crypto.getRandomValues(new Uint32Array(4)).join('-') });
document.head.append(Object.assign(document.createElement('link'), { rel: 'icon', href: ICON }));
applyTheme();
const root = createRoot(document.getElementById('root') as HTMLElement);
open().then(
  (app) => root.render(app),
  (error: unknown) => root.render(<Blank title="This file cannot be opened">{messageOf(error)}</Blank>),
);
