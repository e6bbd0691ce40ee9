// What faults do to the pages of a browser, or of the virtual phone.
import type { Scope } from '../process/scope.ts';
import type { Device } from '../surfaces/mobile/virtual-phone/device/device.ts';
import type { AndroidReach } from '../surfaces/reach.ts';
import type { Browser } from '../surfaces/web/browser.ts';
import { describeThrow } from '../surfaces/web/evaluation.ts';
import type { Tab } from '../surfaces/web/tab.ts';
import type { CdpSession } from '../taps/cdp/cdp-pipe.ts';

/** With an address, what a script does is taken for the page's doing, and not for an input of the agent's. */
const AS_THE_PAGE = '\n//# sourceURL=about:fault';

export function frontTab({ front }: Browser): Tab {
  if (!front) throw new Error('no tab is open');
  return front;
}

/** The front tab's session, if its page can run a script. */
export function frontPage(browser: Browser): CdpSession {
  const { dialog, session } = frontTab(browser);
  if (dialog) throw new Error('a dialog has stopped the page');
  return session;
}

export function virtualPhone({ virtual }: AndroidReach): Device {
  if (!virtual) throw new Error('it needs the virtual phone');
  return virtual.inside;
}

/** Does it to each open tab, and to each that opens until the scope closes. */
export async function inEveryTab(
  browser: Browser,
  scope: Scope,
  change: (tab: Tab) => Promise<unknown>,
): Promise<void> {
  const changed = new Set<Tab>();
  let lasts = true;
  scope.defer(() => void (lasts = false));
  const changeNew = (): Promise<unknown> => {
    const fresh = lasts ? browser.openTabs().filter((tab) => !changed.has(tab)) : [];
    for (const tab of fresh) changed.add(tab);
    return Promise.all(fresh.map(change));
  };
  browser.pipe.root.on('Target.attachedToTarget', () => void changeNew().catch(() => {}));
  await changeNew();
}

/**
 * Calls a function, given as its source, in a page. The function that it returns is called as the scope closes, unless
 * the page has gone by then.
 */
export async function changePage(session: CdpSession, scope: Scope, source: string, ...args: string[]): Promise<void> {
  const expression = `(${source})(...${JSON.stringify(args)})${AS_THE_PAGE}`;
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', { expression });
  if (exceptionDetails) throw new Error(describeThrow(exceptionDetails));
  const { objectId } = result;
  // Not waited for: a page that a dialog has stopped does it once that closes, ahead of whatever is asked next.
  const functionDeclaration = `function () { this() ${AS_THE_PAGE}\n}`;
  if (objectId) scope.defer(() => session.post('Runtime.callFunctionOn', { objectId, functionDeclaration }));
}
