import type { Protocol } from 'devtools-protocol';
import type { UiState } from '../../../core/ui.ts';
import type { Control, Observation, Pane } from '../driver.ts';
import type { Send } from './cdp.ts';
import { readLayout, type Place } from './layout.ts';

type AxNode = Protocol.Accessibility.AXNode;

const CONTROL_ROLES =
  /^(button|link|textbox|searchbox|combobox|listbox|option|checkbox|radio|switch|slider|spinbutton|tab|treeitem|menuitem\w*|DisclosureTriangle)$/;
const STATES: UiState[] = ['focused', 'disabled', 'checked', 'selected', 'expanded'];

/** A tab through its accessibility tree. A frame of another site gives only its title. */
export async function readPage(send: Send): Promise<Observation> {
  const [{ nodes }, layout] = await Promise.all([send('Accessibility.getFullAXTree', {}), readLayout(send)]);
  const [root] = nodes;
  const seen: Observation = {
    title: textOf(root?.name),
    location: property(root, 'url'),
    size: layout.size,
    controls: [],
    text: [],
    panes: [],
    busy: false,
  };

  const read = async (tree: AxNode[], pane?: Pane): Promise<void> => {
    const byId = new Map(tree.map((node) => [node.nodeId, node]));
    const frames: AxNode[] = [];
    let unlabelled: Control | undefined;
    const visit = (node: AxNode | undefined, inControl: boolean): void => {
      if (!node) return;
      const role = node.ignored ? '' : textOf(node.role);
      const place = layout.places.get(node.backendDOMNodeId ?? -1);
      const isEditor =
        role === 'generic' && property(node, 'editable') === 'richtext' && property(node, 'focusable') === 'true';
      const isControl = CONTROL_ROLES.test(role) || isEditor;
      if (isControl && place) {
        const control = { ...controlOf(node, place), pane };
        seen.controls.push(control);
        unlabelled = control.name ? undefined : control;
      } else if (role === 'StaticText' && !inControl && textOf(node.name)) {
        (pane ?? seen).text.push(textOf(node.name));
        if (unlabelled) unlabelled.beside ??= textOf(node.name);
      } else if (role === 'Iframe' && place) frames.push(node);
      // A progress bar with a value may be a gauge, which never ends.
      seen.busy ||= /^(true|1)$/.test(property(node, 'busy')) || (role === 'progressbar' && !node.value);
      for (const id of node.childIds ?? []) visit(byId.get(id), inControl || isControl);
    };
    visit(tree[0], false);
    for (const frame of frames) {
      const inner: Pane = { kind: 'frame', title: textOf(frame.name), text: [] };
      seen.panes.push(inner);
      const frameId = layout.frames.get(frame.backendDOMNodeId ?? -1);
      if (frameId) await read((await send('Accessibility.getFullAXTree', { frameId })).nodes, inner);
      else inner.text.push('(It is of another site, and cannot be read.)');
    }
  };
  await read(nodes);
  return seen;
}

export function controlOf(node: AxNode, { box, offscreen, password }: Place): Control {
  const states = STATES.filter((state) => property(node, state) === 'true');
  if (property(node, 'editable') && property(node, 'readonly') !== 'true') states.push('editable');
  if (password) states.push('password');
  if (offscreen) states.push('offscreen');
  const value = textOf(node.value) || undefined;
  return { key: String(node.backendDOMNodeId), role: textOf(node.role), name: textOf(node.name), value, states, box };
}

function property(node: AxNode | undefined, name: string): string {
  return textOf(node?.properties?.find((each) => each.name === name)?.value);
}

function textOf(value: Protocol.Accessibility.AXValue | undefined): string {
  return String(value?.value ?? '').trim();
}
