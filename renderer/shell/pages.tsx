import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Blank } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { SectionsContext, type Section } from '../parts/section.ts';
import { usePlace } from '../route.ts';

/** The page that the address names. The children are there on every page. */
export function Pages({ sections, children }: { sections: Section[]; children: ReactNode }): ReactNode {
  const place = usePlace();
  const [found] = sections.flatMap((section) => {
    const match = section.match(place);
    return match ? { section, ...match } : [];
  });
  return (
    <SectionsContext value={{ sections, current: found?.section }}>
      <Contained key={`${found?.section.link} ${found?.key}`}>{found?.page ?? <NoSuchPage />}</Contained>
      {children}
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
