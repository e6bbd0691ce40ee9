import type { StepAction } from '../../core/steps.ts';
import { contains, hasState, type Box, type Target } from '../../core/ui.ts';
import type { Aim, Intent } from '../intent/intents.ts';
import type { Listed } from './element-list.ts';
import { controlNamedIn, listedAnyhow } from './listed-anyhow.ts';
import { answersTo, mentions } from './names.ts';
import type { Observation } from './observation.ts';
import { isOutOfView, lineage, type ScreenNode } from './screens.ts';

/** The element that a call named. */
export interface Meant {
  ref?: string;
  /** What it may be called, the likeliest first. */
  names: string[];
  id?: string;
  /** `names` is a description, such as "the blue Send button". */
  described?: boolean;
  among?: Listed['among'];
  /** It is to be typed into, so only a field can be it. */
  editable?: boolean;
}

export function meantBy({ aim, verb }: Intent, seen: Observation, screen: () => ScreenNode[]): Meant | undefined {
  const meant = fromAim(aim, seen, screen);
  return meant && { ...meant, editable: verb === 'type' };
}

function fromAim(
  { ref, selector, words }: Aim,
  { list, text }: Observation,
  screen: () => ScreenNode[],
): Meant | undefined {
  // A ref with no figure in it reads like a name.
  const key = ref ?? (words !== undefined && /^\w{1,8}$/.test(words) && !list.holds(words) ? words : undefined);
  const entry = key === undefined ? undefined : list.find(key);
  if (entry) return { ref: key, ...withScreenName(entry, screen) };
  const isUnlisted = key !== undefined && (key === ref || key.length <= 2) && list.alike(key).length < 2;
  const anyhow = isUnlisted ? listedAnyhow(key, text, screen()) : undefined;
  if (anyhow) return { ref: key, ...anyhow };
  if (selector !== undefined) return fromSelector(selector.slice(0, 500));
  if (ref !== undefined && !/^\d+$/.test(ref)) return { id: ref, names: words ? [words] : [], described: true };
  return words === undefined ? undefined : { names: [words], described: true };
}

/** Where a line does not mark off its element's name, the screen shows which of its words that is. */
function withScreenName({ line, ...entry }: Listed, screen: () => ScreenNode[]): Listed {
  if (line === undefined || entry.names.some((name) => screen().some((node) => answersTo(node, name)))) return entry;
  const name = controlNamedIn(line, screen());
  return name === undefined ? entry : { ...entry, names: [name, ...entry.names] };
}

/** Only the selector's last part says which element it is. */
function fromSelector(selector: string): Meant | undefined {
  const text = /^text=["']?(.+?)["']?$/.exec(selector)?.[1];
  if (text) return { names: [text] };
  const last = selector.match(/(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^\s>+~/])+/g)?.at(-1) ?? '';
  const id = /^[\w.-]*#([\w-]+)|\[@?id=["']?([\w-]+)/.exec(last)?.slice(1).find(Boolean);
  const name = /(?:label|placeholder|title|alt|text\(\)|text|^role=\w+\[name)[=(,] ?["']([^"']+)/.exec(last)?.[1];
  return (id ?? name) ? { id, names: name ? [name] : [] } : undefined;
}

/** The nodes of a screen that the element may be. */
export function locate({ id, names, described, among, editable }: Meant, whole: ScreenNode[]): ScreenNode[] {
  const byId = id === undefined ? [] : whole.filter((node) => node.id === id);
  if (byId.length === 1) return byId;
  const screen = editable ? whole.filter((node) => hasState(node, 'editable')) : whole;
  for (const name of names) {
    const named = screen.filter((node) => answersTo(node, name));
    const controls = named.filter((node) => hasState(node, 'interactive'));
    const nth = controls.length === among?.count && inReadingOrder(controls) ? controls[among.index] : undefined;
    if (nth) return [nth];
    if (named.length > 0) return [...controls, ...named.filter((node) => !hasState(node, 'interactive'))];
  }
  if (!described) return [];
  return screen.filter((node) => hasState(node, 'interactive') && names.some((name) => mentions(name, node.name)));
}

/** Only then do an agent that lists by document order and one that lists by position agree on which is the nth. */
function inReadingOrder(nodes: ScreenNode[]): boolean {
  return nodes.every(({ box }, at) => {
    const last = nodes[at - 1]?.box;
    return !last || box.y > last.y || (box.y === last.y && box.x > last.x);
  });
}

/** Whether an action got to the element. Undefined where the recording cannot tell. */
export function reaches(action: StepAction, meant: Meant, screen: ScreenNode[] | undefined): boolean | undefined {
  const hit = action.target;
  if (!hit) return undefined;
  if (meant.id !== undefined && hit.id === meant.id) return true;
  const nodes = screen ? locate(meant, screen) : [];
  const namesake = meant.names.some((name) => answersTo(hit, name) || (meant.described && mentions(name, hit.name)));
  if (screen && nodes.length > 0) {
    if (holdsWords(hit, meant, nodes)) return true;
    if (!namesake || nodes.every((node) => isBeside(action, hit, node)))
      return nodes.some((node) => isPartOf(action, hit, node, screen));
    // It has the right name, so it is wrong only if it is clearly another of several that share that name.
    const twin = screen.find((node) => isSame(node, hit) && hasState(node, 'interactive'));
    const oneOfSeveral = (meant.among?.count ?? 0) > 1 && nodes.length === 1 && twin?.role === nodes[0]?.role;
    return !oneOfSeveral || twin === nodes[0];
  }
  const near = [hit, ...(hit.within ?? [])];
  if (near.some(({ name }) => meant.names.some((wanted) => mentions(name, wanted) || mentions(wanted, name))))
    return true;
  // Names alone are trusted only for want of a tree: one that lacks the name shows that the agent has names of its own.
  return namesake || (!screen && meant.ref !== undefined && meant.names.length > 0 && hit.name ? false : undefined);
}

/** Words may be only part of a name, as they are to most locators. An inert cover that happens to hold them is no match. */
function holdsWords(hit: Target, { ref, names, editable }: Meant, nodes: ScreenNode[]): boolean {
  if (ref !== undefined || !names.some((name) => mentions(hit.name, name))) return false;
  if (editable) return hasState(hit, 'editable');
  return hasState(hit, 'interactive') || !nodes.some((node) => hasState(node, 'interactive'));
}

/** Whether what was hit is the node itself, something inside it, its label or its wrapper. */
export function isPartOf(action: StepAction, hit: Target, node: ScreenNode, screen: ScreenNode[]): boolean {
  if (isSame(node, hit)) return true;
  if (isBeside(action, hit, node) || (hit.role === 'document' && hasState(node, 'interactive'))) return false;
  const inside = hit.within?.some(({ role, name }) => role === node.role && answersTo(node, name));
  if (answersTo(hit, node.name) || (inside && overlap(hit.box, node.box))) return true;
  const onIt = !action.point || (contains(node.box, action.point) && !isOutOfView(node));
  const hitNode = screen.findLast((each) => isSame(each, hit));
  if (hitNode && lineage(hitNode).includes(node)) return true;
  if (hitNode && lineage(node).includes(hitNode)) return onIt || isSnug(hit.box, node.box, 30);
  if (!mentions(hit.name, node.name) && !mentions(node.name, hit.name)) return false;
  // Trees leave out bare wrappers, and a hit on one is named after the words in it.
  const wraps = !hitNode && hit.role === 'generic' && onIt && isSnug(hit.box, node.box, 6);
  return wraps || isLabel(hit) || isLabel(node) || (node.role === 'text' && onIt);
}

/** The click fell on the inert space round a control, which may well go by the control's name. */
function isBeside({ point }: StepAction, hit: Target, node: ScreenNode): boolean {
  const surrounds = contains(hit.box, node.box) || hit.role === 'document';
  return (
    !!point &&
    !contains(node.box, point) &&
    surrounds &&
    !hasState(hit, 'interactive') &&
    !isLabel(hit) &&
    node.role !== 'text'
  );
}

function isLabel({ role, path }: Target): boolean {
  return role === 'label' || /(^|[ >])label:/.test(path?.at(-1) ?? '');
}

/** A hit may have a name, taken from its text, that its node in the tree lacks. */
export function isSame(node: Target, hit: Target): boolean {
  const sides = ['x', 'y', 'width', 'height'] as const;
  const alike = node.role === hit.role && (node.name === hit.name || node.name === '');
  return alike && sides.every((side) => Math.abs(node.box[side] - hit.box[side]) <= 2);
}

/** Whether `outer` is at most so many times the area of `inner`. */
export function isSnug(outer: Box, inner: Box, times: number): boolean {
  return outer.width * outer.height <= times * inner.width * inner.height;
}

function overlap(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}
