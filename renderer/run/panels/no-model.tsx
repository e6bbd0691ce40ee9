import type { ReactNode } from 'react';
import { isByHand } from '../../../core/agent-name.ts';
import type { Run } from '../../../core/run.ts';
import { Blank } from '../../parts/notice.tsx';

export function NoModel({ run }: { run: Run }): ReactNode {
  if (run.converted)
    return <Blank title="This run has no model traffic">It came from {run.converted.from}, which holds none.</Blank>;
  return (
    <Blank title="This run has no model traffic">
      {run.mode === 'actions'
        ? `${isByHand(run) ? 'A run driven by hand' : 'An actions replay'} has no agent.`
        : 'To record prompts and replies, have the agent use `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` or `GOOGLE_GEMINI_BASE_URL`.'}
    </Blank>
  );
}
