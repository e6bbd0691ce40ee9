import type { Protocol } from 'devtools-protocol';
import { messageOf } from '../../../core/errors.ts';
import { inputSchema, type Input } from '../../../core/input.ts';
import type { Point } from '../../../core/ui.ts';
import type { Sink } from '../../sink.ts';
import type { CdpCommand, CdpWatcher } from '../../taps/cdp/cdp-client.ts';
import type { CdpMessage } from '../../taps/cdp/cdp-pipe.ts';
import type { InputGate } from '../reach.ts';
import { hintsOf } from './agent-scripts.ts';
import type { Browser } from './browser.ts';
import { inputsOf } from './cdp-inputs.ts';
import { TRACED_REPORT } from './page/reports.ts';
import type { Tab } from './tab.ts';

/** How an input is sent again: by this command, or, with no method, by the command of the input before it. */
export interface NativeInput {
  method?: string;
  params?: Record<string, unknown>;
}

/** Commands that mean the same in any run. The rest name ids that do not last. */
const REPEATABLE = /^(Input\.(?!dispatchDragEvent)|Emulation\.|Page\.(reload|handleJavaScriptDialog)$)/;
/** A driver sizes and answers tabs that it is not working in. */
const IN_BACKGROUND = new Set<Input['kind']>(['resize', 'dialog']);

/** Reads the commands that go to the browser, the agent's or a replay's, and logs the inputs among them. */
export class CommandWatcher implements CdpWatcher, InputGate {
  beforeInput: InputGate['beforeInput'];
  private readonly browser: Browser;
  private readonly sink: Sink;
  private readonly beforeLastTabCloses: () => Promise<void>;
  private tidying = false;
  private lastPoint: Point = { x: 0, y: 0 };

  constructor(browser: Browser, sink: Sink, beforeLastTabCloses: () => Promise<void>) {
    this.browser = browser;
    this.sink = sink;
    this.beforeLastTabCloses = beforeLastTabCloses;
  }

  async onCommand(command: CdpCommand): Promise<(() => void) | undefined> {
    const { browser } = this;
    const { method, params } = command;
    const tab = browser.tabOf(
      method.startsWith('Target.') ? (params.targetId as string | undefined) : command.targetId,
    );
    const hints = hintsOf(command, (contextId) => tab?.isIsolated(command.targetId, contextId) === true);
    if (hints) return tab && browser.inputs.script(tab, hints);

    const closing = this.closedBy(command, tab);
    const endsView = closing.some((each) => each === browser.tabs[0] || closing.length === browser.openTabs().length);
    // An agent that tidies up closes one tab after another, and only the look before the first sees them all.
    if (endsView && !this.tidying) await this.beforeLastTabCloses();
    this.tidying ||= endsView;
    const inFrame =
      tab && command.targetId && method.startsWith('Input.')
        ? shifted(command, tab.frames.placeOf(command.targetId))
        : command;
    const inputs =
      method === 'Page.navigateToHistoryEntry' && tab
        ? await historyInputs(tab, params.entryId)
        : this.validInputs(inFrame);
    const [first] = inputs;
    if (!first) return undefined;
    if (this.beforeInput) await this.beforeInput(first);

    const { timestamp, loaderId, ...repeatable } = inFrame.params;
    const answers = inputs.map((input, index) => {
      if ('x' in input) this.lastPoint = input;
      if (closing.length === 0) this.tidying = false;
      if (tab && !IN_BACKGROUND.has(input.kind) && !closing.includes(tab)) browser.follow(tab);
      const native: NativeInput = index === 0 ? { method, params: repeatable } : {};
      return browser.inputs.command(tab, input, REPEATABLE.test(method) ? native : undefined);
    });
    return () => {
      browser.lastActivity = this.sink.now();
      for (const answered of answers) answered();
    };
  }

  isPrivate({ method, params }: CdpMessage): boolean {
    if (method === 'Console.messageAdded')
      return (params as Protocol.Console.MessageAddedEvent).message.text.startsWith(TRACED_REPORT);
    return (
      method === 'Runtime.consoleAPICalled' &&
      (params as Protocol.Runtime.ConsoleAPICalledEvent).args[0]?.value === TRACED_REPORT
    );
  }

  onError(error: unknown): void {
    this.sink.fault(`The browser tap failed: ${messageOf(error)}`);
  }

  private closedBy({ method, params }: CdpCommand, tab: Tab | undefined): Tab[] {
    if (method === 'Target.closeTarget' || method === 'Page.close') return tab ? [tab] : [];
    if (method !== 'Target.disposeBrowserContext') return [];
    return this.browser.openTabs().filter((each) => this.browser.contextOf(each) === params.browserContextId);
  }

  /** A malformed command is no input: the browser refuses it, and tells the agent so. */
  private validInputs(command: CdpCommand): Input[] {
    try {
      return inputsOf(command, this.lastPoint).map((input) => inputSchema.parse(input));
    } catch {
      return [];
    }
  }
}

/** An input sent straight to a frame's process has that frame's coordinates. */
function shifted(command: CdpCommand, offset: Point): CdpCommand {
  const { x, y } = command.params;
  if (typeof x !== 'number' || typeof y !== 'number') return command;
  return { ...command, params: { ...command.params, x: x + offset.x, y: y + offset.y } };
}

async function historyInputs({ session }: Tab, entryId: unknown): Promise<Input[]> {
  const history = await session.send('Page.getNavigationHistory').catch(() => undefined);
  const index = history?.entries.findIndex(({ id }) => id === entryId) ?? -1;
  return history && index >= 0 ? [{ kind: 'history', delta: index - history.currentIndex }] : [];
}
