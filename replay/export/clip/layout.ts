import type { Box, Size } from '../../../core/ui.ts';

/** The caption has a part of the frame to itself, so that it hides nothing. Every side is even, as H.264 needs. */
export interface Layout {
  frame: Size;
  picture: Box;
  caption: Box;
}

const WIDEST = { width: 1280, height: 900 };
const UPRIGHT = { width: 640, height: 840 };
const LEAST_WIDTH = 960;
const CAPTION = { height: 150, width: 520 };

const even = (length: number): number => Math.max(2, Math.round(length / 2) * 2);

/** The caption goes under a wide screen, and beside an upright one. A small screen is enlarged, up to twice. */
export function layoutOf(screen: Size): Layout {
  const upright = screen.height > screen.width;
  const room = upright ? UPRIGHT : WIDEST;
  const scale = Math.min(
    room.width / screen.width,
    room.height / screen.height,
    Math.max(1, Math.min(2, LEAST_WIDTH / screen.width)),
  );
  const [width, height] = [even(screen.width * scale), even(screen.height * scale)];
  if (upright)
    return {
      frame: { width: width + CAPTION.width, height },
      picture: { x: 0, y: 0, width, height },
      caption: { x: width, y: 0, width: CAPTION.width, height },
    };
  const whole = Math.max(width, LEAST_WIDTH);
  return {
    frame: { width: whole, height: height + CAPTION.height },
    picture: { x: Math.floor((whole - width) / 4) * 2, y: 0, width, height },
    caption: { x: 0, y: height, width: whole, height: CAPTION.height },
  };
}
