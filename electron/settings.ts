import fs from 'node:fs';
import path from 'node:path';
import { app, screen, type Rectangle } from 'electron';
import { z } from 'zod';
import { parseJson } from '../core/json.ts';

export const themeSchema = z.enum(['system', 'light', 'dark']);
const whole = z.number().int();
const settingsSchema = z.object({
  bounds: z
    .object({ x: whole, y: whole, width: whole.positive(), height: whole.positive() })
    .optional()
    .catch(undefined),
  maximized: z.boolean().catch(false),
  theme: themeSchema.catch('system'),
});
export type Settings = z.infer<typeof settingsSchema>;

const USUAL_SIZE = { width: 1400, height: 900 };

const file = (): string => path.join(app.getPath('userData'), 'window.json');

/** How the window was left. What is missing or damaged takes its default. */
export function readSettings(): Settings {
  try {
    return settingsSchema.parse(parseJson(fs.readFileSync(file(), 'utf8')));
  } catch {
    return settingsSchema.parse({});
  }
}

export function saveSettings(change: Partial<Settings>): void {
  try {
    fs.writeFileSync(file(), JSON.stringify({ ...readSettings(), ...change }));
  } catch {
    // The next window opens at the usual size.
  }
}

/** Moved and shrunk to fit the nearest display, since the one that it was on may be gone. */
export function placeOnScreen(bounds: Rectangle | undefined): Partial<Rectangle> {
  const area = (bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min((bounds ?? USUAL_SIZE).width, area.width);
  const height = Math.min((bounds ?? USUAL_SIZE).height, area.height);
  if (!bounds) return { width, height };
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height));
  return { x, y, width, height };
}
