import type { Point, Target, UiNode } from '../../../core/ui.ts';
import { CdpError, type CdpSession } from '../../taps/cdp/cdp-pipe.ts';
import { describeThrow } from './evaluation.ts';
import { PROBE_GLOBAL, type FrameNode, type FrameSnapshot, type ProbeApi } from './page/reports.ts';

/** The probe in one frame's current document. */
export class Frame {
  readonly id: string;
  readonly session: CdpSession;
  readonly contextId: number;
  snapshot: FrameSnapshot | undefined;

  constructor(id: string, session: CdpSession, contextId: number) {
    this.id = id;
    this.session = session;
    this.contextId = contextId;
  }

  async ask<K extends keyof ProbeApi>(name: K, ...args: Parameters<ProbeApi[K]>): Promise<ReturnType<ProbeApi[K]>> {
    const { result, exceptionDetails } = await this.session.send('Runtime.evaluate', {
      expression: `${PROBE_GLOBAL}.${name}(...${JSON.stringify(args)})`,
      contextId: this.contextId,
      returnByValue: true,
      userGesture: name === 'perform',
    });
    if (exceptionDetails) throw new CdpError(describeThrow(exceptionDetails));
    return result.value as ReturnType<ProbeApi[K]>;
  }

  /** The browser's own id for an element. */
  async nodeAt(path: string[]): Promise<number> {
    const expression = `${PROBE_GLOBAL}.element(${JSON.stringify(path)})`;
    const { result } = await this.session.send('Runtime.evaluate', { expression, contextId: this.contextId });
    return (await this.session.send('DOM.describeNode', { objectId: result.objectId })).node.backendNodeId;
  }

  /** In the page's own world. From the probe's, a setter such as React's would be passed by, and a failure healed. */
  async assignValue(path: string[], value: string): Promise<void> {
    const { object } = await this.session.send('DOM.resolveNode', { backendNodeId: await this.nodeAt(path) });
    const functionDeclaration = 'function (value) { this.value = value }';
    await this.session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration,
      arguments: [{ value }],
    });
  }
}

/** A tab's frames, which may be spread over processes, seen as one page. */
export class Frames {
  private readonly mainId: string;
  private readonly byId = new Map<string, Frame>();
  private readonly parents = new Map<string, string>();

  constructor(mainId: string) {
    this.mainId = mainId;
  }

  get main(): Frame | undefined {
    return this.byId.get(this.mainId);
  }

  get(id: string): Frame | undefined {
    return this.byId.get(id);
  }

  all(): Frame[] {
    return [...this.byId.values()];
  }

  inContext(session: CdpSession, contextId: number): Frame | undefined {
    return this.all().find((frame) => frame.session === session && frame.contextId === contextId);
  }

  add(frame: Frame): void {
    this.byId.set(frame.id, frame);
    this.introduce(frame.id).catch(() => {
      // The frame, or its parent, has gone again.
    });
  }

  remove(gone: (frame: Frame) => boolean): void {
    for (const frame of this.all()) if (gone(frame)) this.byId.delete(frame.id);
  }

  setParent(id: string, parentId: string): void {
    this.parents.set(id, parentId);
  }

  /** Where a frame's content lies in the tab, and the path that leads to it. */
  placeOf(id: string): Point & { path: string[] } {
    const parentId = this.parents.get(id);
    if (parentId === undefined) return { x: 0, y: 0, path: [] };
    const outer = this.placeOf(parentId);
    const owner = this.byId.get(parentId)?.snapshot?.frames[id];
    return owner ? { x: outer.x + owner.box.x, y: outer.y + owner.box.y, path: [...outer.path, ...owner.path] } : outer;
  }

  /** A target that a frame reported, in the terms of the whole tab. */
  locate(frame: Frame, target: Target): Target {
    const { x, y, path } = this.placeOf(frame.id);
    const { box } = target;
    return { ...target, box: { ...box, x: box.x + x, y: box.y + y }, path: [...path, ...(target.path ?? [])] };
  }

  /** The main frame's tree with each child frame's grafted in. */
  tree(): UiNode | undefined {
    const graft = ({ frame, children, ...node }: FrameNode, offset: Point): UiNode => {
      const inner = frame === undefined ? undefined : this.byId.get(frame)?.snapshot?.tree;
      const below =
        frame !== undefined && inner
          ? [graft(inner, this.placeOf(frame))]
          : children?.map((child) => graft(child, offset));
      return { ...node, box: { ...node.box, x: node.box.x + offset.x, y: node.box.y + offset.y }, children: below };
    };
    const root = this.main?.snapshot?.tree;
    return root && graft(root, { x: 0, y: 0 });
  }

  /** The frame that a path ends in, and the part of the path within it. */
  async follow(path: string[], frame = this.main): Promise<{ frame: Frame; path: string[] } | undefined> {
    const route = await frame?.ask('route', path);
    if (!frame || route === undefined || route === 'missing') return undefined;
    if (route === 'here') return { frame, path };
    const inner = this.byId.get(route.frame);
    return inner && this.follow(route.path, inner);
  }

  /** Tells the parent's probe which of its elements holds this frame. No script in a page can find that out. */
  private async introduce(frameId: string): Promise<void> {
    const parent = this.byId.get(this.parents.get(frameId) ?? '');
    if (!parent) return;
    const { session, contextId } = parent;
    const { backendNodeId } = await session.send('DOM.getFrameOwner', { frameId });
    const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId: contextId });
    await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `function (id) { ${PROBE_GLOBAL}.nameFrame(this, id) }`,
      arguments: [{ value: frameId }],
    });
  }
}
