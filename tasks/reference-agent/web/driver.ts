import { contains, type Point } from '../../../core/ui.ts';
import {
  ResourceLost,
  type Connect,
  type Control,
  type Driver,
  type Focus,
  type Observation,
  type Pane,
} from '../driver.ts';
import { NOTHING } from '../guards/lifecycle.ts';
import { setting } from '../setting.ts';
import { Connection } from './cdp.ts';
import { keyEvents } from './keys.ts';
import { COVER, DRAWN, FOCUSED } from './page-scripts.ts';
import { controlOf, readPage } from './read-page.ts';
import { Tab } from './tab.ts';

/** The browser draws a dialog outside the page, so its buttons get places of their own, in the viewport's corner. */
const DIALOG_BUTTONS = ['OK', 'Cancel'].map((name, at) => ({ name, box: { x: at * 3, y: 0, width: 2, height: 2 } }));

export const connectBrowser: Connect = async () => {
  const connection = await Connection.open(setting('FAILLAB_CDP_URL'));
  const { targetInfos } = await connection.sender()('Target.getTargets');
  const page = targetInfos.find(({ type }) => type === 'page');
  if (!page) throw new Error('The browser has no tab.');
  return new BrowserDriver(connection, await Tab.attach(connection, page.targetId));
};

/** Works in one tab with the mouse and keyboard, and follows it into any tab that it opens. */
class BrowserDriver implements Driver {
  private readonly connection: Connection;
  private readonly openers: Tab[] = [];
  private readonly followed = new Set<string>();
  private tab: Tab;
  private page = NOTHING;
  private picture: Buffer | undefined;
  private promptText: string | undefined;

  constructor(connection: Connection, tab: Tab) {
    this.connection = connection;
    this.tab = tab;
  }

  async observe(): Promise<Observation> {
    await this.followNewTab();
    const { tab } = this;
    const read = async (): Promise<Observation> => {
      await tab.send('Runtime.evaluate', { expression: DRAWN, awaitPromise: true });
      return readPage(tab.send);
    };
    // A navigation ends the first try along with its document. A page that is held is as it was last seen.
    this.page = (await tab.unlessHeld(read().catch(read))) ?? this.page;
    const { location, controls, text, busy } = this.page;
    const opening = this.openers.length > 0 && /^(about:blank)?$/.test(location) && controls.length + text.length === 0;
    if (!tab.dialog) return { ...this.page, busy: busy || opening || tab.awaitsNetwork };
    const pane: Pane = { kind: 'dialog', title: tab.dialog.type, text: [tab.dialog.message] };
    const buttons = DIALOG_BUTTONS.slice(0, tab.dialog.type === 'alert' ? 1 : 2).map((button): Control => ({
      ...button,
      key: button.name,
      role: 'button',
      states: [],
      pane,
    }));
    return {
      ...this.page,
      busy: false,
      controls: [...this.page.controls, ...buttons],
      panes: [...this.page.panes, pane],
    };
  }

  async screenshot(): Promise<Buffer> {
    if (this.tab.dialog && this.picture) return this.picture;
    this.picture = Buffer.from((await this.tab.send('Page.captureScreenshot', { format: 'png' })).data, 'base64');
    return this.picture;
  }

  async refresh(control: Control): Promise<Control | undefined> {
    if (this.tab.dialog) return control;
    return (await readPage(this.tab.send)).controls.find(({ key }) => key === control.key);
  }

  async coverAt({ x, y }: Point, control: Control): Promise<string | undefined> {
    const { send, dialog } = this.tab;
    if (dialog) return control.pane?.kind === 'dialog' ? undefined : `the dialog ${JSON.stringify(dialog.message)}`;
    const { object } = await send('DOM.resolveNode', { backendNodeId: Number(control.key) });
    const call = { objectId: object.objectId, functionDeclaration: COVER, arguments: [{ value: x }, { value: y }] };
    const { result, exceptionDetails } = await send('Runtime.callFunctionOn', call);
    return exceptionDetails ? 'something else' : (result.value as string | undefined);
  }

  async focus(): Promise<Focus> {
    const { send, dialog } = this.tab;
    if (dialog) {
      const states: Control['states'] = dialog.type === 'prompt' ? ['editable'] : [];
      return { control: { key: 'dialog', role: 'dialog', name: dialog.message, states } };
    }
    const { objectId } = (await send('Runtime.evaluate', { expression: FOCUSED })).result;
    if (!objectId) return {};
    const [node] = (await send('Accessibility.getPartialAXTree', { objectId, fetchRelatives: false })).nodes;
    const unplaced = { box: { x: 0, y: 0, width: 0, height: 0 }, offscreen: false, password: false };
    return { control: node && controlOf(node, unplaced) };
  }

  async reveal({ key }: Control): Promise<void> {
    await this.tab.unlessHeld(this.tab.send('DOM.scrollIntoViewIfNeeded', { backendNodeId: Number(key) }));
  }

  /** A tab takes input whether or not it is in front. */
  raise(): Promise<void> {
    return Promise.resolve();
  }

  async click({ x, y }: Point): Promise<void> {
    const { send, dialog } = this.tab;
    if (dialog) {
      const button = DIALOG_BUTTONS.find(({ box }) => contains(box, { x, y }));
      return button && this.answerDialog(button.name === 'OK');
    }
    await send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y });
    await this.toItsEnd(async () => {
      for (const type of ['mousePressed', 'mouseReleased'] as const)
        await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    });
  }

  async type(text: string): Promise<void> {
    if (this.tab.dialog) this.promptText = text;
    else await this.tab.unlessHeld(this.tab.send('Input.insertText', { text }));
  }

  async press(chord: string): Promise<void> {
    const events = keyEvents(chord);
    if (this.tab.dialog && (chord === 'Enter' || chord === 'Escape')) return this.answerDialog(chord === 'Enter');
    await this.toItsEnd(async () => {
      for (const event of events) await this.tab.send('Input.dispatchKeyEvent', event);
    });
  }

  async scroll(at: Point, by: Point): Promise<void> {
    await this.tab.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at, deltaX: by.x, deltaY: by.y });
  }

  checkAlive(): Promise<void> {
    if (!this.connection.isOpen) return Promise.reject(new ResourceLost('The browser is gone.'));
    const { ended } = this.tab;
    return ended ? Promise.reject(new ResourceLost(`The tab "${this.page.title}" ${ended}.`)) : Promise.resolve();
  }

  recover(): Promise<string | undefined> {
    const opener = this.connection.isOpen ? this.openers.findLast(({ ended }) => !ended) : undefined;
    if (opener) this.tab = opener;
    return Promise.resolve(opener && 'You are back in the tab that opened it.');
  }

  close(): void {
    this.connection.close();
  }

  private async followNewTab(): Promise<void> {
    const { targetInfos } = await this.connection.sender()('Target.getTargets');
    const opened = targetInfos.find(({ type, openerId, targetId }) => {
      return type === 'page' && openerId === this.tab.targetId && !this.followed.has(targetId);
    });
    if (!opened) return;
    this.followed.add(opened.targetId);
    const tab = await Tab.attach(this.connection, opened.targetId);
    this.openers.push(this.tab);
    this.tab = tab;
  }

  /** An input that opens a dialog or closes its tab has arrived, though no answer comes. */
  private async toItsEnd(input: () => Promise<void>): Promise<void> {
    const { tab } = this;
    const wasFree = !tab.ended && !tab.dialog;
    await input().catch((error: unknown) => {
      if (!wasFree || (!tab.dialog && !tab.ended)) throw error;
    });
  }

  private async answerDialog(accept: boolean): Promise<void> {
    const { promptText = this.tab.dialog?.defaultPrompt } = this;
    this.promptText = undefined;
    await this.tab.send('Page.handleJavaScriptDialog', { accept, promptText });
  }
}
