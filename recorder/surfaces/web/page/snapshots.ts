import { epochTime, report } from './channel.ts';
import { FIELDS, reportValue, takeChange } from './fields.ts';
import type { FrameSnapshot } from './reports.ts';
import { captureTree } from './ui-tree.ts';

const QUIET_MS = 60;
const RESTLESS_MS = 1000;
/** A large page waits this many times as long as its last snapshot took, which bounds the share of its time. */
const REST_FACTOR = 5;
const MUTATIONS = { subtree: true, childList: true, attributes: true, characterData: true };

/** Takes a snapshot once a change has come to rest, which is usually before the agent's next input needs one. */
export class Snapshots {
  private readonly roots = new Set<Document | ShadowRoot>();
  private readonly onRoot: (root: ShadowRoot) => void;
  private readonly observer = new MutationObserver(() => this.changed());
  private changedAt: number | undefined;
  private takenAt = -Infinity;
  private cost = 0;
  private timer: number | undefined;
  /** While the agent's script may be setting fields, their changes are not the page's. */
  watchingFields = false;

  constructor(onRoot: (root: ShadowRoot) => void) {
    this.onRoot = onRoot;
    this.observe(document);
    this.changed();
  }

  changed(): void {
    const now = performance.now();
    this.changedAt ??= now;
    const due = Math.max(
      Math.min(now + QUIET_MS, this.changedAt + RESTLESS_MS),
      this.takenAt + this.cost * REST_FACTOR,
    );
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), due - now);
  }

  flush(): void {
    const snapshot = this.ifChangedSince(Infinity);
    if (snapshot) report({ kind: 'snapshot', snapshot });
  }

  /** A snapshot, unless the last one is still true and was taken before the given time. */
  ifChangedSince(pageTime: number): FrameSnapshot | undefined {
    if (this.changedAt === undefined && this.takenAt < pageTime) return undefined;
    clearTimeout(this.timer);
    const began = performance.now();
    const lagMs = began - (this.changedAt ?? began);
    this.changedAt = undefined;
    const captured = captureTree((root) => this.observe(root));
    for (const field of this.fields()) {
      if (!this.watchingFields) takeChange(field);
      reportValue(field);
    }
    this.takenAt = performance.now();
    this.cost = this.takenAt - began;
    const viewport = { width: innerWidth, height: innerHeight };
    return { time: epochTime(began), lagMs, location: location.href, title: document.title, viewport, ...captured };
  }

  fields(): Element[] {
    for (const root of this.roots) if (!root.isConnected) this.roots.delete(root);
    return [...this.roots].flatMap((root) => [...root.querySelectorAll(FIELDS)]);
  }

  private observe(root: Document | ShadowRoot): void {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    this.observer.observe(root, MUTATIONS);
    if (root instanceof ShadowRoot) this.onRoot(root);
  }
}
