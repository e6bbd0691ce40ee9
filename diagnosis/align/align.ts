import { ofType, type EventOf } from '../../core/events.ts';
import type { Message, Prompt } from '../../core/model.ts';
import type { Recording } from '../../core/recording.ts';
import { stepsOf, type Step, type StepAction } from '../../core/steps.ts';
import type { Size } from '../../core/ui.ts';
import { intentsOf, type Intent } from '../intent/intents.ts';
import { actionTypesOf } from '../intent/verbs.ts';
import { deliver } from './deliveries.ts';
import { elementListOf } from './element-list.ts';
import { meantBy, reaches, type Meant } from './meant.ts';
import { screensOf, type Screens, type Snapshot } from './screens.ts';
import { statesOf, type ScreenState } from './states.ts';
import { followUpOf, toldOf, type FollowUp, type Told } from './told.ts';

/** What a step's prompt offered. Its messages are not kept, as each may repeat the whole history. */
export interface Shown extends Omit<Prompt, 'messages'> {
  /** The size of the newest picture in it. */
  image?: Size;
}

/** One intent, followed across both tracks. */
export interface Attempt extends Intent {
  meant?: Meant;
  /** The actions that it led to; the last is the one that it asked for. */
  delivered: StepAction[];
  told?: Told;
}

export interface AlignedStep extends Step {
  shown?: Shown;
  /** None where the reply asked for nothing, or in a form that is not understood. */
  attempts: Attempt[];
  /** What the next prompt said of the reply as a whole. */
  told?: Told;
}

/** Both tracks of a run, lined up by step. This is all that a detector sees. */
export interface Alignment {
  recording: Recording;
  steps: AlignedStep[];
  screens: Screens;
  stateOf: (snapshot?: Snapshot) => ScreenState | undefined;
  /** Undefined where there was no oracle. */
  passed?: boolean;
  exit?: EventOf<'agent.exit'>;
}

export function align(recording: Recording): Alignment {
  const { events } = recording;
  const screens = screensOf(recording);
  const promptOf = (step?: Step): Prompt | undefined => step?.request && recording.prompt(step.request);
  const bare = stepsOf(events);
  let upcoming = promptOf(bare[0]);
  const steps = bare.map((step, at) => {
    const prompt = upcoming;
    const request = bare[at + 1]?.request;
    upcoming = promptOf(bare[at + 1]);
    const next = request && upcoming && followUpOf(request.id, prompt?.messages ?? [], upcoming.messages);
    return alignStep(step, prompt, prompt?.messages ?? resultsBefore(bare, at), next, screens);
  });
  return {
    recording,
    steps,
    screens,
    stateOf: statesOf(events, screens),
    passed: ofType(events, 'oracle').at(-1)?.passed,
    exit: ofType(events, 'agent.exit')[0],
  };
}

/** A step that acted is understood if something that it asked for accounts for that. */
export function isUnderstood({ actions, attempts }: AlignedStep): boolean {
  return actions.length === 0 || attempts.some(({ verb }) => verb !== 'unknown');
}

function alignStep(
  step: Step,
  prompt: Prompt | undefined,
  seen: Message[],
  next: FollowUp | undefined,
  screens: Screens,
): AlignedStep {
  const listed = elementListOf(seen);
  const aimed = intentsOf(step).map((intent) => ({ ...intent, meant: meantBy(intent, listed) }));
  const deliveries = deliver(
    aimed,
    step.actions,
    (action, { meant }) => meant !== undefined && reaches(action, meant, screens(action.before)) === true,
  );
  let words: Set<string> | undefined;
  const onScreen = (): Set<string> => (words ??= new Set(screens(step.after)?.map(({ name }) => name)));
  const told = toldOf(undefined, step, next, onScreen);
  // One error for a whole batch is about the action at which the batch stopped.
  const stoppedAt = aimed.findIndex(({ verb }, at) => actionTypesOf(verb).length > 0 && !deliveries[at]?.length);
  const attempts = aimed.map((intent, at): Attempt => {
    const shared = told?.isError && at < stoppedAt ? undefined : told;
    const own = intent.toolCall ? toldOf(intent, step, next, onScreen) : shared;
    return { ...intent, delivered: deliveries[at] ?? [], told: own };
  });
  const shown = prompt && {
    tools: prompt.tools,
    replyFormat: prompt.replyFormat,
    maxOutputTokens: prompt.maxOutputTokens,
    image: newestImage(seen),
  };
  return { ...step, shown, attempts, told };
}

/** With no prompt to read, what the agent saw is what its tools last returned. */
function resultsBefore(steps: Step[], at: number): Message[] {
  return steps
    .slice(Math.max(0, at - 12), at)
    .flatMap((step) => ofType(step.events, 'tool.result'))
    .map(({ content }) => ({ role: 'tool', parts: content }));
}

function newestImage(messages: Message[]): Size | undefined {
  const image = messages
    .slice(-12)
    .flatMap(({ parts }) => parts.flatMap((part) => (part.type === 'tool-result' ? part.content : [part])))
    .findLast((part) => part.type === 'image');
  return image?.width && image.height ? { width: image.width, height: image.height } : undefined;
}
