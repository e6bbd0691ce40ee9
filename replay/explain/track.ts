import { ofType, type EventOf } from '../../core/events.ts';
import type { Recording } from '../../core/recording.ts';
import type { StepReading } from '../../core/step-reading.ts';
import { stepsOf, type Step } from '../../core/steps.ts';
import { readSteps } from '../../diagnosis/read-steps.ts';
import { screenOf, type Screen } from './screens.ts';

/** A step, or one action of it. */
export type Turn = Pick<Step, 'number' | 'start' | 'request' | 'response' | 'actions' | 'events'>;

/** A run, read for lining up with others. What is costly to read is read once. */
export class Track {
  readonly id: string;
  readonly recording: Recording;
  readonly steps: Step[];
  readonly began: number;
  /** Whether its steps are a model's or a client's calls, and not bare actions. */
  readonly hasCalls: boolean;
  private readonly snapshots: EventOf<'snapshot'>[];
  private readonly dialogs: EventOf<'dialog'>[];
  private readonly actionEnds: number[];
  private readonly screens = new Map<string, Screen>();
  private readings: StepReading[] | undefined;

  constructor(id: string, recording: Recording) {
    const { events } = recording;
    this.id = id;
    this.recording = recording;
    this.steps = stepsOf(events);
    this.began = ofType(events, 'agent.start')[0]?.t ?? 0;
    this.hasCalls = this.steps.some(({ request }) => request) || events.some(({ type }) => type === 'tool.call');
    this.snapshots = ofType(events, 'snapshot').sort((a, b) => a.t - b.t);
    this.dialogs = ofType(events, 'dialog');
    this.actionEnds = this.steps.flatMap(({ actions }) => actions.map(({ end }) => end));
  }

  turns(by: 'step' | 'action'): Turn[] {
    if (by === 'step') return this.steps;
    return this.steps.flatMap(({ number, actions }) =>
      actions.map((action) => ({ number, start: action.start, actions: [action], events: [] })),
    );
  }

  reading({ number }: Turn): StepReading | undefined {
    this.readings ??= readSteps(this.recording);
    return this.readings[number - 1];
  }

  /** Undefined where none had been captured. */
  screenAt(t: number): Screen | undefined {
    const snapshot = this.snapshots.findLast((each) => each.t <= t);
    if (!snapshot) return undefined;
    const dialog = this.dialogs.findLast((each) => each.t <= t);
    const open = dialog?.change === 'open' ? dialog : undefined;
    const key = `${snapshot.id} ${open?.id}`;
    const screen = this.screens.get(key) ?? screenOf(snapshot, this.recording.tree(snapshot), open);
    this.screens.set(key, screen);
    return screen;
  }

  /** The screen at one time, and each that followed it up to another. */
  screensBetween(from: number, to: number): Screen[] {
    const changes = this.snapshots.filter(({ t }) => t > from && t <= to).map(({ t }) => t);
    return [from, ...changes].map((t) => this.screenAt(t)).filter((screen) => screen !== undefined);
  }

  /** When the last action before a time ended, or else when the agent began. */
  idleSince(t: number): number {
    return this.actionEnds.findLast((end) => end < t) ?? this.began;
  }
}
