import type { Surface, SurfaceOptions } from './surface.ts';

/**
 * Resolves once the start screen is ready, or throws a `LabFault` that says why it is not. Only the task's own surface
 * is loaded.
 */
export async function openSurface(options: SurfaceOptions): Promise<Surface> {
  const { task } = options;
  switch (task.surface) {
    case 'web':
      return (await import('./web/web-surface.ts')).openWeb({ ...options, task });
    case 'desktop':
      return (await import('./desktop/desktop-surface.ts')).openDesktop({ ...options, task });
    case 'mobile':
      return task.start.wda === undefined
        ? (await import('./mobile/android/android-surface.ts')).openAndroid({ ...options, task })
        : (await import('./mobile/ios/ios-surface.ts')).openIos({ ...options, task });
  }
}
