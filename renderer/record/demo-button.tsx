import { Play } from 'lucide-react';
import type { ReactNode } from 'react';

/** Records the demo, and goes to watch it. */
export function DemoButton(): ReactNode {
  return (
    <button className="control primary" disabled title="faillab demo">
      <Play />
      Run the demo
    </button>
  );
}
