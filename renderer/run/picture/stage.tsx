import type { ReactNode } from 'react';
import type { Size } from '../../../core/ui.ts';
import { useWorkspace } from '../../data/workspace.ts';

interface Props {
  title: string;
  size: Size;
  /** Given the element to rebuild a page in. */
  onReady: (stage: HTMLElement | undefined) => void;
}

/** Where recorded pages are rebuilt: a document whose content policy allows no script and no network. */
export function Stage({ title, size, onReady }: Props): ReactNode {
  const { inline } = useWorkspace().source;
  return (
    <iframe
      title={title}
      {...(inline ? { srcDoc: inline.stage } : { src: 'stage.html' })}
      {...size}
      inert
      onLoad={(event) => onReady(event.currentTarget.contentDocument?.body)}
    />
  );
}
