import { layOutMarks, type MarkLayout } from '../../../core/marks.ts';
import type { Box, Size } from '../../../core/ui.ts';
import { visible } from '../../../core/visible.ts';
import { escapeHtml } from '../escape-html.ts';
import { shortened } from '../wording.ts';
import type { Backdrop } from './backdrop.ts';
import type { Layout } from './layout.ts';
import type { Scene } from './storyboard.ts';

/** The app's colours. Lines are thicker than there, since video keeps colour at half the resolution. */
const STYLES = `
body { margin: 0; overflow: hidden; font: 20px/1.3 system-ui, sans-serif; color: #e8eaed }
main, footer, main > * { position: absolute; box-sizing: border-box }
main { overflow: hidden }
main > svg, img { width: 100%; height: 100%; object-fit: contain }
.boxes { background: white; fill: #222; dominant-baseline: middle }
.boxes rect { fill: none; stroke: #9aa3ad }
.meant { --stroke: #0a7d55; --plate: #08694a }
.hit { --stroke: #f0245f; --plate: #c4134a }
svg.meant, svg.hit { fill: none; stroke: var(--stroke); stroke-width: 4px }
svg * { vector-effect: non-scaling-stroke }
svg.meant > g:last-child rect { stroke-dasharray: 12 6 }
.halo { stroke: white; stroke-width: 8px }
span { max-width: 96%; padding: 0 6px; border-radius: 3px; background: var(--plate); color: white; font: bold 16px/21px system-ui, sans-serif }
span, h1 { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
footer { display: flex; flex-direction: column; justify-content: center; gap: 4px; padding: 6px 24px; overflow: hidden; background: #16181d }
h1, p { flex: none; margin: 0; unicode-bidi: plaintext; overflow-wrap: anywhere }
h1 { font-size: 25px; color: white }
p { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: var(--lines); overflow: hidden }
.bad h1 { color: #ff8b82 }
.good h1 { color: #6fd39b }
.beside { gap: 16px }
.beside h1 { white-space: normal }
`;

/** The page that is laid over a scene: its marks and its caption. Where there is video, it shows through. */
export function overlayPage(scene: Scene, { picture, caption }: Layout, screen: Size, backdrop?: Backdrop): string {
  const beside = caption.x > 0;
  const lines = Math.max(1, Math.floor((beside ? caption.height / 40 : 3) / scene.lines.length));
  const { viewport: recorded } = scene.snapshot ?? {};
  const viewport = recorded && recorded.width * recorded.height > 0 ? recorded : screen;
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>${STYLES}</style>
<main style="${placeOf(picture)}">${backdrop?.html ?? ''}${marks(scene, viewport, picture)}</main>
<footer class="${scene.tone ?? ''} ${beside ? 'beside' : ''}" style="${placeOf(caption)}; --lines: ${lines}">
<h1>${words(scene.title, 120)}</h1>${scene.lines.map((line) => `<p>${words(line, 600)}</p>`).join('')}
</footer>`;
}

function marks({ action, intent }: Scene, viewport: Size, frame: Size): string {
  const { radius, meant, hit } = layOutMarks(action, intent, { viewport, frame });
  const { point, to } = action ?? {};
  const ring = [radius, radius / 8].map((r) => point && `<circle cx="${point.x}" cy="${point.y}" r="${r}"/>`);
  const drag = point && to && `<path d="M${point.x} ${point.y}L${to.x} ${to.y}"/>`;
  const drawn = (kind: string, box: Box | undefined, others: (string | undefined)[]): string => {
    const outline = box && `<rect x="${box.x}" y="${box.y}" width="${box.width}" height="${box.height}"/>`;
    const shapes = [outline, ...others].join('');
    return `<svg class="${kind}" viewBox="0 0 ${viewport.width} ${viewport.height}"><g class="halo">${shapes}</g><g>${shapes}</g></svg>`;
  };
  const named = (kind: string, { label }: NonNullable<MarkLayout['hit']>): string => {
    const style = Object.entries(label?.place ?? {}).map(([name, value]) => `${name}: ${value}`);
    return label ? `<span class="${kind}" style="${style.join('; ')}">${words(label.text, 80)}</span>` : '';
  };
  return [
    meant && drawn('meant', meant.box, [meant.cross && `<path d="${meant.cross}"/>`]),
    hit && drawn('hit', hit.box, [...ring, drag]),
    meant && named('meant', meant),
    hit && named('hit', hit),
  ].join('');
}

/** Joiners are kept, since emoji and some scripts are written with them. */
function words(text: string, length: number): string {
  return escapeHtml(shortened(text.replace(/\s+/g, ' ').replace(/[^\u200c\u200d]+/g, visible), length));
}

function placeOf({ x, y, width, height }: Box): string {
  return `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
}
