import { EventType, IncrementalSource, type eventWithTime } from '@rrweb/types';
import { Replayer } from 'rrweb';
import type { EventOf, RunEvent } from '../../core/events.ts';
import type { DataSource } from '../data/source.ts';
import { domEventsOf } from './dom-events.ts';
import { domOutline } from './dom-outline.ts';
import { offlineEvents } from './offline-events.ts';
import type { OutlineNode } from './outline.ts';
import { Resources } from './resources.ts';

interface Request {
  source: DataSource;
  events: readonly RunEvent[];
  snapshot: EventOf<'snapshot'>;
  /** The body of stage.html, whose content policy the page inherits. */
  stage: HTMLElement;
  signal: AbortSignal;
}

export interface Rebuilt {
  /** Style sheets and images that the page shows and the recording lacks. */
  missing: string[];
  /** Returns whether the page is now away from where it was recorded. */
  scrollBy(x: number, y: number): boolean;
  outline(): OutlineNode[];
  dispose(): void;
}

/** A snapshot is a moment: whatever was moving is shown where it comes to rest. */
const AT_REST = `*, ::before, ::after {
  animation-delay: 0s !important; animation-duration: 0s !important;
  transition: none !important; scroll-behavior: auto !important;
}`;

/** Builds a snapshot's page in the stage, in rrweb's sandboxed frame, under any page that is there already. */
export async function rebuild({ source, events, snapshot, stage, signal }: Request): Promise<Rebuilt> {
  const recorded = await domEventsOf(source, events, snapshot, signal);
  if (!recorded.some(({ type }) => type === EventType.FullSnapshot)) throw new Error('Its DOM was not captured.');

  const resources = new Resources(source, events, snapshot);
  const root = stage.appendChild(stage.ownerDocument.createElement('div'));
  let replayer: Replayer | undefined;
  const dispose = (): void => {
    replayer?.destroy();
    root.remove();
    resources.dispose();
  };

  try {
    // A first pass learns which files the page asks for.
    const wanted = new Set<string>();
    const sheets = new Set<string>();
    offlineEvents(recorded, { address: (url) => void wanted.add(url), sheet: (url) => void sheets.add(url) });
    await resources.load([...wanted, ...sheets]);
    signal.throwIfAborted();

    const offline = offlineEvents(recorded, resources);
    replayer = new Replayer(offline, {
      root,
      mouseTail: false,
      triggerFocus: false,
      pauseAnimation: false,
      useVirtualDom: false,
      showWarning: false,
      insertStyleRules: [AT_REST],
    });
    replayer.pause(offline.length + 1);
    const page = replayer.iframe.contentWindow as Window;
    await Promise.allSettled([...page.document.images].map((image) => image.decode()));
    await fontsOf(page.document);
    signal.throwIfAborted();
    scrollAgain(replayer, offline);

    const { scrollX, scrollY } = page;
    const mirror = replayer.getMirror();
    const lostSheets = [...sheets].filter((url) => resources.sheet(url) === undefined);
    return {
      missing: [...new Set([...lostSheets, ...lostImages(page.document)])],
      scrollBy(x, y) {
        page.scrollBy(x, y);
        return page.scrollX !== scrollX || page.scrollY !== scrollY;
      },
      outline: () => domOutline(page.document, mirror, recorded, snapshot.document ?? ''),
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** rrweb leaves its document open, and Firefox holds back `fonts.ready` for as long as that lasts. */
function fontsOf(document: Document): Promise<unknown> {
  // Laying the page out is what starts the loads.
  document.documentElement.getBoundingClientRect();
  return Promise.allSettled([...document.fonts].flatMap((font) => (font.status === 'loading' ? font.loaded : [])));
}

/** The replayer scrolled before the images had given the page its full height. */
function scrollAgain(replayer: Replayer, events: eventWithTime[]): void {
  for (const event of events) {
    if (event.type === EventType.FullSnapshot) replayer.iframe.contentWindow?.scrollTo(event.data.initialOffset);
    else if (event.type === EventType.IncrementalSnapshot && event.data.source === IncrementalSource.Scroll) {
      const node = replayer.getMirror().getNode(event.data.id) as Document | Element | null;
      (node && 'defaultView' in node ? node.defaultView : node)?.scrollTo(event.data.x, event.data.y);
    }
  }
}

function lostImages(document: Document): string[] {
  return [...document.images].flatMap((image) => (image.currentSrc ? [] : (image.dataset.recordedSrc ?? [])));
}
