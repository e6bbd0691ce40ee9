import { openDesktop } from './desktop/desktop-surface.ts';
import { openAndroid } from './mobile/android/android-surface.ts';
import { openIos } from './mobile/ios/ios-surface.ts';
import type { Surface, SurfaceOptions } from './surface.ts';
import { openWeb } from './web/web-surface.ts';

/** Resolves once the start screen is ready, or throws a `LabFault` that says why it is not. */
export function openSurface(options: SurfaceOptions): Promise<Surface> {
  const { task } = options;
  switch (task.surface) {
    case 'web':
      return openWeb({ ...options, task });
    case 'desktop':
      return openDesktop({ ...options, task });
    case 'mobile':
      return task.start.wda === undefined ? openAndroid({ ...options, task }) : openIos({ ...options, task });
  }
}
