import type { XEvent } from 'x11';
import { MAX_PROPERTY_BYTES, type XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { TIMED_OUT, within } from '../../../waiting.ts';

const OWNER_PATIENCE_MS = 3000;
const INPUT_ONLY = 2;
const ATOM = 4;
const REPLACE = 0;
const TEXT = 'UTF8_STRING';

/** X11 keeps no clipboard: whoever copied last is asked for the content at each paste. */
export class Clipboard {
  private readonly x: XConnection;
  private readonly window: number;
  private offered = '';
  private onAnswer = (_event: XEvent): void => {};

  constructor(x: XConnection) {
    this.x = x;
    this.window = x.client.AllocID();
    x.client.CreateWindow(this.window, x.root, 0, 0, 1, 1, 0, 0, INPUT_ONLY, 0, {});
    x.client.on('event', (event) => {
      if (event.name === 'SelectionNotify') this.onAnswer(event);
      else if (event.name === 'SelectionRequest') this.serve(event).catch(() => {});
    });
  }

  /** Undefined where it holds no text, or too much. */
  async read(): Promise<string | undefined> {
    const { x, window } = this;
    const [clipboard, text] = await Promise.all([x.atom('CLIPBOARD'), x.atom(TEXT)]);
    const answered = new Promise<XEvent>((resolve) => (this.onAnswer = resolve));
    x.client.ConvertSelection(window, clipboard, text, clipboard, 0);
    const answer = await within(OWNER_PATIENCE_MS, answered);
    if (answer === TIMED_OUT || !answer.property) return undefined;
    const content = await x.property(window, 'CLIPBOARD', text);
    return content.length > 0 && content.length < MAX_PROPERTY_BYTES ? content.toString() : undefined;
  }

  async offer(text: string): Promise<void> {
    this.offered = text;
    this.x.client.SetSelectionOwner(this.window, await this.x.atom('CLIPBOARD'), 0);
    await this.x.sync();
  }

  private async serve({ requestor = 0, selection = 0, target = 0, property = 0, time = 0 }: XEvent): Promise<void> {
    const { x } = this;
    const [list, text] = await Promise.all([x.atom('TARGETS'), x.atom(TEXT)]);
    if (target === text) x.client.ChangeProperty(REPLACE, requestor, property, text, 8, Buffer.from(this.offered));
    else if (target === list) {
      x.client.ChangeProperty(REPLACE, requestor, property, ATOM, 32, Buffer.from(Uint32Array.of(list, text).buffer));
    }
    const given = target === text || target === list ? property : 0;
    x.client.SendEvent(requestor, 0, 0, {
      name: 'SelectionNotify',
      time,
      requestor,
      selection,
      target,
      property: given,
    });
  }
}
