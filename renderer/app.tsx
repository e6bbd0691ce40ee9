import { Component, type ReactNode } from 'react';
import { messageOf } from '../core/errors.ts';
import { Confirmations } from './parts/confirm.tsx';
import { Blank } from './parts/notice.tsx';
import { Page } from './parts/page.tsx';
import { PathChoosers } from './parts/path-chooser.tsx';
import { SectionsContext } from './parts/section.ts';
import { Toasts } from './parts/toast.tsx';
import { usePlace } from './route.ts';
import { SECTIONS } from './sections.ts';
import { Shell } from './shell/shell.tsx';

export function App(): ReactNode {
  const place = usePlace();
  const [found] = SECTIONS.flatMap((section) => {
    const match = section.match(place);
    return match ? { section, ...match } : [];
  });
  return (
    <SectionsContext value={{ sections: SECTIONS, current: found?.section }}>
      <Contained key={`${found?.section.link} ${found?.key}`}>{found?.page ?? <NoSuchPage />}</Contained>
      <Shell />
      <PathChoosers />
      <Confirmations />
      <Toasts />
    </SectionsContext>
  );
}

function NoSuchPage(): ReactNode {
  return (
    <Page trail={[{ label: 'Not found' }]}>
      <Blank title="There is no such page">Links go to #/runs/ID, #/runs/ID/steps/N or #/campaigns/ID.</Blank>
    </Page>
  );
}

/** A page that cannot be drawn leaves the way back to the others. */
class Contained extends Component<{ children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    return (
      <Page trail={[{ label: 'Error' }]}>
        <Blank title="This page cannot be shown">{this.state.error}</Blank>
      </Page>
    );
  }
}
