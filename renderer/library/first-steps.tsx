import type { ReactNode } from 'react';
import { ImportButton } from '../importing/import-button.tsx';
import { Blank } from '../parts/notice.tsx';
import { DemoButton } from '../record/demo-button.tsx';

export function FirstSteps(): ReactNode {
  return (
    <Blank title="This lab has no runs yet">
      <div className="library-welcome">
        <p>
          The demo records a scripted agent that fails and says it succeeded, then replays it. It needs no key and no
          network.
        </p>
        <span className="line">
          <DemoButton />
          <a className="control" href="#/record">
            Record your own agent
          </a>
          <ImportButton />
        </span>
      </div>
      <dl className="first-steps">
        <dt>Runs made in a terminal appear here too. If you opened this lab with --dir, add that.</dt>
        <dd className="mono">faillab demo</dd>
        <dd className="mono">faillab record task.yaml -- python agent.py</dd>
      </dl>
    </Blank>
  );
}
