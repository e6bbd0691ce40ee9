import { fitPrompt } from './guards/budget.ts';
import type { Guards } from './guards/guards.ts';
import { concealed } from './guards/parameters.ts';
import type { Look } from './look.ts';
import type { ChatMessage, ToolSpec } from './model.ts';
import { describeObservation, WHOLE } from './observation.ts';
import type { Options } from './options.ts';

const SYSTEM =
  'You carry out a task on a screen. Each turn you are shown its numbered elements and its text. ' +
  'Call one tool at a time, and use the numbers of the latest list. Call done when the task is achieved or cannot be.';

/** The conversation with the model. */
export class Prompt {
  readonly tools: ToolSpec[];
  private readonly opening: ChatMessage[];
  private readonly turns: ChatMessage[][] = [];
  private readonly options: Options;
  private readonly bounded: boolean;

  constructor(instruction: string, tools: ToolSpec[], options: Options, guards: Guards) {
    const names = [...options.secret.keys()].map((name) => `{{${name}}}`).join(', ');
    const secrets = names && ` Type these as they are, and their secret values will be entered: ${names}.`;
    this.opening = [
      { role: 'system', content: SYSTEM + secrets },
      { role: 'user', content: `Task: ${instruction}` },
    ];
    this.tools = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    this.options = options;
    this.bounded = guards.has('context-budget-overflow');
  }

  /** The messages to send now. Bounded, they hold the newest screen alone; otherwise every screen stays. */
  showing(look: Look): ChatMessage[] {
    const { opening, turns, tools } = this;
    const { secret } = this.options;
    const hide = (text: string): string => concealed(text, secret);
    // Before any cutting, which could leave half a secret.
    const seen = {
      ...look.seen,
      controls: look.seen.controls.map((each) => ({ ...each, value: each.value && hide(each.value) })),
    };
    const fitted = this.bounded ? fitPrompt({ opening, turns, tools }, seen, this.options) : undefined;
    const screen = this.screenMessage(hide(fitted?.screen ?? describeObservation(seen, WHOLE)), look);
    const messages = [...opening, ...(fitted?.turns ?? turns).flat(), screen];
    if (!this.bounded) turns.push([screen]);
    return messages;
  }

  add(turn: ChatMessage[]): void {
    this.turns.push(turn);
  }

  private screenMessage(screen: string, { notices, picture }: Look): ChatMessage {
    const text = [...notices.map((notice) => `Notice: ${notice}`), screen].join('\n');
    if (!picture) return { role: 'user', content: text };
    const url = `data:image/png;base64,${picture.png.toString('base64')}`;
    return {
      role: 'user',
      content: [
        { type: 'text', text },
        { type: 'image_url', image_url: { url } },
      ],
    };
  }
}
