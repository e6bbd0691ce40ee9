import type { ReactNode } from 'react';

export function EvidenceTag(): ReactNode {
  return (
    <span className="tag" data-tone="bad" title="A finding rests on this.">
      evidence
    </span>
  );
}
