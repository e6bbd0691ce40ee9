import type { Box, Size } from '../../../core/ui.ts';
import { contains } from '../../../core/ui.ts';
import type { Send } from './cdp.ts';

export interface Place {
  box: Box;
  /** Its centre is outside the viewport, or outside an area that scrolls it. */
  offscreen: boolean;
  password: boolean;
}

export interface Layout {
  size: Size;
  /** By backend node id, for the top frame and the frames in its process. */
  places: Map<number, Place>;
  /** The id of each such frame, by the backend node id of its element. */
  frames: Map<number, string>;
}

/** Where everything is, in two calls however large the page. */
export async function readLayout(send: Send): Promise<Layout> {
  const [{ documents, strings }, { cssLayoutViewport }] = await Promise.all([
    send('DOMSnapshot.captureSnapshot', { computedStyles: ['overflow-y', 'position'] }),
    send('Page.getLayoutMetrics'),
  ]);
  const size = { width: cssLayoutViewport.clientWidth, height: cssLayoutViewport.clientHeight };
  const result: Layout = { size, places: new Map(), frames: new Map() };

  const read = (documentIndex: number, views: [Box, ...Box[]]): void => {
    const document = documents[documentIndex];
    if (!document) return;
    const { nodes, layout, scrollOffsetX = 0, scrollOffsetY = 0 } = document;
    const [origin] = views;
    const rendered = new Map(layout.nodeIndex.map((node, at) => [node, at] as const).reverse());
    const inner = new Map(
      nodes.contentDocumentIndex?.index.map((node, at) => [node, nodes.contentDocumentIndex?.value[at]]),
    );
    // Parents come before their children.
    const clips: Box[][] = [];
    nodes.backendNodeId?.forEach((id, node) => {
      const inherited = clips[nodes.parentIndex?.[node] ?? -1] ?? views;
      clips[node] = inherited;
      const at = rendered.get(node);
      if (at === undefined) return;
      const [x = 0, y = 0, width = 0, height = 0] = layout.bounds[at] ?? [];
      const box = { x: origin.x + x - scrollOffsetX, y: origin.y + y - scrollOffsetY, width, height };
      const [overflow = 'visible', position] = (layout.styles[at] ?? []).map((style) => strings[style]);
      const own = position === 'fixed' ? views : inherited;
      // The root's and the body's overflow is the viewport's.
      const scrolls =
        /auto|scroll/.test(overflow) && !/^(HTML|BODY|#document)$/.test(strings[nodes.nodeName?.[node] ?? -1] ?? '');
      clips[node] = scrolls ? [box, ...own] : own;
      const centre = { x: box.x + width / 2, y: box.y + height / 2 };
      const attributes = (nodes.attributes?.[node] ?? []).map((each) => strings[each]?.toLowerCase());
      result.places.set(id, {
        box,
        offscreen: !own.every((clip) => contains(clip, centre)),
        password: attributes.some((name, i) => i % 2 === 0 && name === 'type' && attributes[i + 1] === 'password'),
      });
      const frame = inner.get(node);
      if (frame === undefined) return;
      result.frames.set(id, strings[documents[frame]?.frameId ?? -1] ?? '');
      read(frame, [box, ...own]);
    });
  };
  read(0, [{ x: 0, y: 0, ...size }]);
  return result;
}
