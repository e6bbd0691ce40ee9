// The worker's own process. It answers the lab's requests one at a time.
import { getActiveWindow, getWindows, screen } from '@nut-tree-fork/nut-js';
import { messageOf } from '../../../../core/errors.ts';
import { XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { Hands } from './hands.ts';
import type { Request, Requests, Response } from './protocol.ts';
import { XHands } from './x-hands.ts';

let hands = new Hands();
let queue = Promise.resolve();

async function answer(request: Request): Promise<unknown> {
  switch (request.name) {
    case 'open': {
      const { x11, isPrivate } = request.options;
      if (x11) hands = new Hands(await XHands.open(await XConnection.open(x11), isPrivate));
      return { width: await screen.width(), height: await screen.height() };
    }
    case 'send':
      return hands.send(request.options);
    case 'windows':
      return listWindows();
    case 'release':
      return hands.release();
  }
}

/** For macOS and Windows. Under an X11 window manager nut-js lists the frames, not the windows. */
async function listWindows(): Promise<ReturnType<Requests['windows']>> {
  const handleOf = (window: object): number => (window as { windowHandle: number }).windowHandle;
  const described = (await getWindows()).map(async (window) => {
    const [title, { left: x, top: y, width, height }] = await Promise.all([window.title, window.region]);
    return title && width * height > 0 ? [{ handle: handleOf(window), title, box: { x, y, width, height } }] : [];
  });
  const windows = (await Promise.all(described.map((each) => each.catch(() => [])))).flat();
  // Both systems list from the front.
  return { windows: windows.reverse(), active: await getActiveWindow().then(handleOf, () => undefined) };
}

process.on('message', (request: Request) => {
  const respond = (response: Omit<Response, 'id'>): void =>
    void process.send?.({ id: request.id, ...response }, () => {});
  queue = queue
    .then(() => answer(request))
    .then(
      (result) => respond({ result }),
      (error: unknown) => respond({ error: messageOf(error) }),
    );
});

// If the lab is killed, no key may stay down on the user's screen.
for (const ending of ['disconnect', 'SIGTERM'])
  process.on(ending, () => void hands.release().finally(() => process.exit()));
