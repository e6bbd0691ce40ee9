import { Component, type ReactNode } from 'react';
import { messageOf } from '../core/errors.ts';
import { CampaignPage } from './campaign/campaign-page.tsx';
import { LibraryPage } from './library/library-page.tsx';
import { Blank } from './parts/notice.tsx';
import { Page } from './parts/page.tsx';
import { useRoute, type Route } from './route.ts';
import { RunPage } from './run/run-page.tsx';

export function App(): ReactNode {
  const route = useRoute();
  return <Contained key={'id' in route ? `${route.page}/${route.id}` : route.page}>{pageOf(route)}</Contained>;
}

function pageOf(route: Route): ReactNode {
  switch (route.page) {
    case 'library':
      return <LibraryPage />;
    case 'run':
      return <RunPage id={route.id} />;
    case 'campaign':
      return <CampaignPage id={route.id} />;
    case 'unknown':
      return (
        <Page trail={[{ label: 'Not found' }]}>
          <Blank title="There is no such page">Links go to #/runs/ID, #/runs/ID/steps/N or #/campaigns/ID.</Blank>
        </Page>
      );
  }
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
