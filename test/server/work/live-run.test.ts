import { expect, onTestFinished, test, vi } from 'vitest';
import type { Mirror, Surface } from '../../../recorder/surfaces/surface.ts';
import { LiveRun } from '../../../server/work/live-run.ts';

test('a mirror runs only while a page asks for it, and never after its surface has closed', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let running = 0;
  const mirror: Mirror = (onFrame) => {
    running++;
    onFrame(Buffer.from('picture'));
    return () => void running--;
  };
  const run = new LiveRun('id', () => {});
  run.onOpen({ mirror } as Surface);
  expect([running, run.frame]).toEqual([0, undefined]);
  run.want();
  run.want();
  expect([running, run.frame?.number]).toEqual([1, 1]);
  vi.runAllTimers();
  expect(running).toBe(0);
  run.want();
  run.onClose();
  run.want();
  expect(running).toBe(0);
});
