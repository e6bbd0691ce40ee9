import type { ReactNode } from 'react';
import type { Size } from '../../../core/ui.ts';

interface Props {
  title: string;
  size: Size;
  /** Given the element to rebuild a page in. */
  onReady: (stage: HTMLElement | undefined) => void;
}

/** Where recorded pages are rebuilt: a document whose content policy allows no script and no network. */
export function Stage({ title, size, onReady }: Props): ReactNode {
  return (
    <iframe
      title={title}
      src="stage.html"
      {...size}
      inert
      onLoad={(event) => onReady(event.currentTarget.contentDocument?.body)}
    />
  );
}
