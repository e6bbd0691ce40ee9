import { describeAction } from '../../core/actions.ts';
import { byTime, type EventType, type RunEvent } from '../../core/events.ts';
import type { Finding } from '../../core/run.ts';
import type { Step } from '../../core/steps.ts';
import { describeEvent } from './describe-event.ts';
import type { PanelId } from './panels/panels.tsx';
import { isEvidence, type Playhead } from './playhead.ts';

/** Something that a finding rests on, and the way to it. */
export interface Evidence {
  step: number | undefined;
  text: string;
  panel: PanelId;
  seek(): void;
}

const PANEL_OF: Partial<Record<EventType, PanelId>> = {
  'model.request': 'prompt',
  'model.response': 'reply',
  'tool.call': 'tools',
  'tool.result': 'tools',
  snapshot: 'tree',
  console: 'console',
  'request.failed': 'console',
  'agent.output': 'output',
  oracle: 'oracle',
};

/** In order of time. The inputs and hits of one gesture are one piece. */
export function evidenceOf({ evidence }: Finding, events: readonly RunEvent[], playhead: Playhead): Evidence[] {
  const ids = new Set(evidence);
  const told = new Set<unknown>();
  return byTime(events.filter(({ id }) => ids.has(id))).flatMap((event): Evidence[] => {
    const step = stepOf(event, playhead.steps);
    const action = step?.actions.find((each) => isEvidence(step, each, [event.id]));
    if (told.has(action ?? event)) return [];
    told.add(action ?? event);
    return [
      {
        step: step?.number,
        text: action ? describeAction(action) : describeEvent(event),
        panel: PANEL_OF[event.type] ?? 'step',
        seek() {
          playhead.pause();
          if (step && (action || event === step.response)) playhead.showStep(step.number, [event.id]);
          else playhead.seek(event.t);
        },
      },
    ];
  });
}

/** A reply belongs to the step that asked for it, however late it came. */
function stepOf(event: RunEvent, steps: Step[]): Step | undefined {
  return (
    steps.find(({ response }) => response === event) ?? steps.findLast(({ start }) => start <= event.t) ?? steps[0]
  );
}
