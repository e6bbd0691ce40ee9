import type { Box, Point } from '../../../../../core/ui.ts';
import type { ProbeApi, View } from '../page/protocol.ts';

type FrameViews = ReturnType<ProbeApi['views']>;

/**
 * One tree for each window, in device pixels. As on Android, a view is cut to what shows, and left out if nothing
 * does, unless what is `scrolledAway` is wanted too.
 */
export function joinFrames(frames: FrameViews[], density: number, { scrolledAway = false } = {}): View[] {
  const viewsAt = (path: number[]): View[] => frames.find((frame) => String(frame.path) === String(path))?.views ?? [];

  const place = (view: View, path: number[], origin: Point, clip: Box | undefined): View[] => {
    const whole = { ...view.box, x: view.box.x + origin.x, y: view.box.y + origin.y };
    const shown = clip ? overlap(whole, clip) : whole;
    const inner = view.clips && !scrolledAway ? shown : clip;
    const innerPath = view.frame === undefined ? path : [...path, view.frame];
    const children =
      view.frame === undefined
        ? view.children.flatMap((child) => place(child, path, origin, inner))
        : viewsAt(innerPath).flatMap((child) => place(child, innerPath, whole, inner));
    const box = inDevicePixels(shown, density);
    return box.width > 0 && box.height > 0 ? [{ ...view, box, children }] : children;
  };

  const windowsIn = (view: View): View[] => (view.window ? [view] : view.children.flatMap(windowsIn));
  return viewsAt([])
    .flatMap(windowsIn)
    .flatMap((root) => place(root, [], { x: 0, y: 0 }, undefined));
}

export function inDevicePixels({ x, y, width, height }: Box, density: number): Box {
  const [left, top] = [Math.round(x * density), Math.round(y * density)];
  return {
    x: left,
    y: top,
    width: Math.round((x + width) * density) - left,
    height: Math.round((y + height) * density) - top,
  };
}

function overlap(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

/** The words that the app and its dialog draw, less those in fields. */
export function drawnText(windows: View[]): string {
  const words = ({ className, text = '', children }: View): string[] => {
    if (className.endsWith('.EditText')) return [];
    const inside = children.flatMap(words);
    // A web view's text is its page's title, and a button's may only repeat what it holds.
    return className.endsWith('.WebView') || inside.length > 0 ? inside : [text].filter(Boolean);
  };
  return windows.flatMap((root) => (root.window === 'app' || root.window === 'dialog' ? words(root) : [])).join('\n');
}
