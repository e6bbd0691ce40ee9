import { byTime, ofType, type EventOf, type RunEvent } from '../../../core/events.ts';
import type { Box, Size, UiNode } from '../../../core/ui.ts';
import type { Typing } from '../../secrets/keystrokes.ts';

/** Where a secret was on the screen, and when. */
export interface Region {
  box: Box;
  viewport: Size;
  from: number;
  to: number;
}

/** The part of the screen that an element takes, and what tells it from the others. */
export interface Spot {
  box: Box;
  identity: string;
}

type Snapshot = EventOf<'snapshot'>;

/** How far a picture may be ahead of the tree that shows the same, or behind it. */
const SLACK_MS = 400;
const TITLE_BAR = 40;

/** The elements of a tree that show a secret. One whose name is made of what it holds leaves it to that. */
export function spotsIn(node: UiNode, shows: (node: UiNode) => 'name' | 'value' | undefined): Spot[] {
  const inner = (node.children ?? []).flatMap((child) => spotsIn(child, shows));
  const how = node.role === 'document' ? undefined : shows(node);
  if (!how) return inner;
  const { box, role, id, name } = node;
  const identity = JSON.stringify([role, id ?? name]);
  if (role === 'window') return [...inner, { identity, box: { ...box, y: box.y - TITLE_BAR, height: 2 * TITLE_BAR } }];
  return how === 'name' && inner.length > 0 ? inner : [...inner, { identity, box }];
}

/** A spot holds from when it may have appeared until a later tree of its window no longer has it. */
export function regionsOf(
  events: readonly RunEvent[],
  spotsOf: (snapshot: Snapshot) => Spot[],
  typings: readonly Typing[],
): Region[] {
  const snapshots = byTime(ofType(events, 'snapshot')).filter(({ tree }) => tree);
  const closings = ofType(events, 'window').filter(({ change }) => change === 'close');
  // A browser's tabs each have trees of their own. Elsewhere a tree is of the whole screen.
  const screenOf = ({ document, window }: Snapshot): string | undefined =>
    document === undefined ? undefined : window;
  const regions: Region[] = [];
  for (const screen of new Set(snapshots.map(screenOf))) {
    const own = snapshots.filter((snapshot) => screenOf(snapshot) === screen);
    const closed = closings.find(({ window }) => window === screen)?.t ?? Infinity;
    let before: Spot[] = [];
    for (const [at, snapshot] of own.entries()) {
      const { t, viewport, lagMs = Infinity } = snapshot;
      const from = at === 0 ? -Infinity : Math.max(own[at - 1]?.t ?? 0, t - lagMs) - SLACK_MS;
      const spots = spotsOf(snapshot);
      for (const { box, identity } of spots) {
        regions.push({ box, viewport, from, to: (own[at + 1]?.t ?? closed) + SLACK_MS });
        // It was somewhere on the way while it scrolled or slid.
        const was = before.filter((spot) => spot.identity === identity);
        if (was[0] && !was.some((spot) => isSame(spot.box, box)))
          regions.push({ box: hull(was[0].box, box), viewport, from, to: t + SLACK_MS });
      }
      before = spots;
    }
  }
  for (const { from, to, fields } of typings) {
    const viewport = (snapshots.findLast(({ t }) => t <= from) ?? snapshots[0])?.viewport;
    const read = snapshots.find(({ t }) => t > to)?.t ?? Infinity;
    for (const { box, role } of fields)
      if (viewport && role !== 'window') regions.push({ box, viewport, from: from - SLACK_MS, to: read + SLACK_MS });
  }
  return joined(regions.filter(({ box }) => box.width > 0 && box.height > 0));
}

export function hull(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

function isSame(a: Box, b: Box): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

/** Oldest first, with one region for each time that a box stayed where it was. */
function joined(regions: Region[]): Region[] {
  const latest = new Map<string, Region>();
  const kept: Region[] = [];
  for (const region of regions.sort((a, b) => (a.from === b.from ? 0 : a.from - b.from))) {
    const { box, viewport } = region;
    const key = [box.x, box.y, box.width, box.height, viewport.width, viewport.height].join();
    const last = latest.get(key);
    if (last && region.from <= last.to) last.to = Math.max(last.to, region.to);
    else {
      latest.set(key, region);
      kept.push(region);
    }
  }
  return kept;
}
