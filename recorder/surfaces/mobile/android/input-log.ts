import { z } from 'zod';
import type { EventOf } from '../../../../core/events.ts';
import type { Input } from '../../../../core/input.ts';
import type { Sink } from '../../../sink.ts';
import { effectsOf, type Effects, type ScriptWatcher } from '../../../taps/adb/effects.ts';
import type { InputGate } from '../../reach.ts';
import type { Device } from './device.ts';
import type { Reading } from '../reading.ts';
import { WINDOW } from '../screen-log.ts';
import type { ScreenWatcher } from './screen-watcher.ts';
import { hasTarget, targetOf } from '../targets.ts';

export interface InputRules {
  /** The longest that an input is held while the screen is read. */
  holdMs: number;
  /** Whether to read the screen before an input even if the video has shown no change. */
  alwaysLook: boolean;
  /** A second tap this soon at the same point is not held, which would break a double tap. */
  doubleTapMs: number;
  /** Whether a replay may send a script that wipes data. */
  mayWipe(script: string): boolean;
}

/** A script's first input carries the script. The others are sent with it. */
const nativeSchema = z.union([z.object({ script: z.string() }), z.object({ continues: z.literal(true) })]);
const REJECTED = /^(Error|Exception|java\.lang\.\w+)\b/m;
const SCRIPT_PATIENCE_MS = 60_000;

/** Records the inputs of each script, with the elements that they reach. */
export class InputLog implements ScriptWatcher, InputGate {
  beforeInput: InputGate['beforeInput'];
  /** Off once the agent has ended, since an oracle's commands are not its inputs. */
  recording = true;
  private readonly screen: ScreenWatcher;
  private readonly sink: Sink;
  private readonly rules: InputRules;
  private last: { script: string; ended: number; before: Reading | string } | undefined;

  constructor(screen: ScreenWatcher, sink: Sink, rules: InputRules) {
    this.screen = screen;
    this.sink = sink;
    this.rules = rules;
  }

  async begin(effects: Effects, abandoned?: () => boolean): Promise<(output: string) => void> {
    const first = effects.inputs[0]?.input;
    if (first && this.recording) await this.beforeInput?.(first);
    const before = first && this.recording ? await this.lookBefore(first, effects.script) : undefined;
    const giveBack = effects.automation && (await this.screen.lend(effects.automation));
    const lost = before !== undefined && abandoned?.();
    if (lost) this.missing('an input', 'the agent hung up while the lab held it, so the device never got it');
    const ended = before === undefined || lost ? undefined : this.record(effects, before);
    return (output) => {
      ended?.(output);
      giveBack?.();
    };
  }

  /** Resolves to the reason where it could not be sent. */
  async deliver({ native }: Pick<EventOf<'input'>, 'native'>, device: Device): Promise<string | undefined> {
    const { data } = nativeSchema.safeParse(native);
    if (!data) return 'it was not recorded from adb';
    if (!('script' in data)) return undefined;
    const effects = effectsOf(data.script);
    if (effects.wipes && !this.rules.mayWipe(data.script))
      return 'it wipes data on a real device, which the task does not ask for';
    const ended = await this.begin(effects);
    let output = '';
    try {
      output = await device.text(data.script, effects.durationMs + SCRIPT_PATIENCE_MS);
    } finally {
      ended(output);
    }
    return undefined;
  }

  private async lookBefore(first: Input, script: string): Promise<Reading | string> {
    const { last, rules } = this;
    const again = first.kind === 'pointer' && last?.script === script;
    if (again && this.sink.now() - last.ended < rules.doubleTapMs) return last.before;
    if (first.kind === 'pointer' && first.phase !== 'down') return 'a finger was already down';
    return this.screen.beforeInput(rules.holdMs, rules.alwaysLook);
  }

  private missing(what: string, reason: string): void {
    this.sink.emit({ type: 'capture.missing', what, reason });
  }

  private record({ script, inputs, unreadable }: Effects, before: Reading | string): (output: string) => void {
    const { sink } = this;
    const began = sink.now();
    const inputEnded = this.screen.inputBegins();
    const sent = inputs.map(({ input, afterMs }, index) => {
      const [t, native] = [began + afterMs, index === 0 ? { script } : { continues: true }];
      return {
        input,
        t,
        id: sink.emit({ type: 'input', t, input, window: WINDOW, via: 'device', by: 'program', native }),
      };
    });
    if (unreadable)
      this.missing('some actions', `the lab can replay \`${script.slice(0, 200)}\`, but cannot read its gestures`);

    const aimed = sent.filter(({ input }) => hasTarget(input));
    // The screen is known up to the first input that may move the focus or change the page.
    const turning = sent.findIndex(({ input }) => !keepsFocus(input));
    const known = aimed.filter((each) => turning === -1 || sent.indexOf(each) <= turning);
    if (known.length < aimed.length)
      this.missing('some targets', 'one command sent several gestures, with no pause to look');
    if (known.length > 0 && typeof before === 'string') this.missing('the target of an input', before);

    return (output) => {
      const ended = Math.max(sink.now(), sent.at(-1)?.t ?? began);
      inputEnded(ended + 0.01);
      const quick = sent.every(({ t }) => t === began);
      this.last = quick ? { script, ended, before } : undefined;
      // Android's `input` throws on text that it has no keys for, and types none of it.
      if (typeof before === 'string' || REJECTED.test(output)) return;
      for (const { input, id, t } of known) {
        const target = targetOf(input, before);
        if (target) sink.emit({ type: 'hit', t, input: id, target, window: WINDOW });
      }
    };
  }
}

function keepsFocus(input: Input): boolean {
  if (input.kind !== 'key') return input.kind === 'text' || input.kind === 'fill';
  return input.key.length === 1 || ['Backspace', 'Delete', 'Home', 'End'].includes(input.key);
}
