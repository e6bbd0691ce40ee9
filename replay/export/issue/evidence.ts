import { describeAction } from '../../../core/actions.ts';
import { byTime, type RunEvent } from '../../../core/events.ts';
import { textOf } from '../../../core/model.ts';
import type { Finding } from '../../../core/run.ts';
import type { StepAction } from '../../../core/steps.ts';
import type { Moment } from '../moment.ts';
import { code } from './markdown.ts';

export function actionWithPlace(action: StepAction): string {
  const places = [action.point, action.to].flatMap((point) =>
    point ? `(${Math.round(point.x)}, ${Math.round(point.y)})` : [],
  );
  return `${describeAction(action)}${places.length > 0 ? ` at ${places.join(' to ')}` : ''}`;
}

/** The two tracks at the finding's step, then whatever else it rests on. */
export function evidenceLines({ evidence }: Finding, { events, step, reading }: Moment, length: number): string[] {
  const intents = reading?.intents ?? [];
  const did = step?.actions.map((action) => `The screen got ${code(actionWithPlace(action), length)}`) ?? [];
  const told = new Set(intents.map((intent) => intent.told?.event));
  const others = byTime(events.filter(({ id }) => evidence.includes(id) && !told.has(id))).flatMap((event) => {
    const [what, text] = (event === step?.response && intents.length > 0 ? undefined : factOf(event)) ?? [];
    return what && text ? `${what} ${code(text, length)}` : [];
  });
  return [
    ...intents.map(({ description }) => `The agent meant to ${code(description, length)}`),
    ...(did.length === 0 && intents.length > 0 ? ['The recording has no input for that'] : did),
    ...intents.flatMap(({ told }) => (told?.text ? `Its tools said ${code(told.text, length)}` : [])),
    ...new Set(others),
  ];
}

function factOf(event: RunEvent): [what: string, text: string | undefined] | undefined {
  switch (event.type) {
    case 'model.response': {
      const calls = event.reply?.toolCalls.map((call) => `${call.name} ${call.arguments}`).join('; ');
      return event.status >= 400
        ? [`The model's API answered ${event.status}:`, event.error]
        : ['The model replied', calls || event.reply?.text];
    }
    case 'tool.result':
      return [event.isError ? 'A tool failed with' : 'A tool answered', textOf(event.content)];
    case 'agent.output':
      return ['The agent printed', event.text];
    case 'snapshot':
      return ['The screen was at', [event.title, event.location].filter(Boolean).join(' · ')];
    case 'navigation':
      return ['The page went to', event.location];
    case 'dialog':
      return ['A dialog said', event.message];
    case 'value':
      return ['A field came to hold', event.target.value];
    case 'window':
      return ['A window changed:', `${event.title ?? event.window}: ${event.change}`];
    case 'console':
      return ['The page logged', event.text];
    case 'request.failed':
      return ['A request failed:', `${event.method} ${event.url}: ${event.status ?? event.error}`];
    default:
      return undefined;
  }
}
