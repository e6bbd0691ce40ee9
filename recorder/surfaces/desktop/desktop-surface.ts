import { LabFault } from '../../../core/errors.ts';
import type { TaskOn } from '../../../core/task.ts';
import type { Surface, SurfaceOptions } from '../surface.ts';

export function openDesktop(_options: SurfaceOptions<TaskOn<'desktop'>>): Promise<Surface> {
  return Promise.reject(new LabFault('This version cannot open that surface.'));
}
