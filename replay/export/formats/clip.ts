import fs from 'node:fs';
import path from 'node:path';
import { InputError, LabFault, messageOf } from '../../../core/errors.ts';
import { ofType } from '../../../core/events.ts';
import { Scope } from '../../../recorder/process/scope.ts';
import { probedFfmpeg } from '../../../recorder/video/ffmpeg.ts';
import { backdropOf } from '../clip/backdrop.ts';
import { cutArguments } from '../clip/cut.ts';
import { drawPages } from '../clip/draw-pages.ts';
import { layoutOf } from '../clip/layout.ts';
import { overlayPage } from '../clip/overlay.ts';
import { storyboard } from '../clip/storyboard.ts';
import type { ExportFormat } from '../format.ts';
import { momentOf } from '../moment.ts';
import { runFfmpeg } from '../run-ffmpeg.ts';

export const clipFormat: ExportFormat = {
  name: 'mp4',
  title: 'Clip',
  about: 'A short captioned video of the failure, with the intended target and the real hit marked.',
  extensions: ['.mp4'],
  async write({ lab, run, rates }, file, { signal, note }) {
    await probedFfmpeg().catch((error: unknown) => {
      throw new LabFault(`A clip needs ffmpeg, and ${messageOf(error)}. \`faillab doctor\` says how to get one.`);
    });
    const moment = momentOf(lab, run);
    const scenes = storyboard(run, moment, rates[0]);
    const [video, filmed] = [lab.video(run.id), ofType(moment.events, 'video')[0]];
    const footage = video && filmed ? { file: video, origin: filmed.t } : undefined;
    const recording = lab.recording(run.instruction, moment.events);
    const backdrops = footage ? [] : scenes.map((scene) => backdropOf(scene, recording, lab.blobs));
    const earliest = backdrops.find((backdrop) => backdrop !== undefined);
    const screen = footage ? filmed : earliest?.size;
    if (!screen)
      throw new InputError(
        `There is no video, screenshot or UI tree of run ${run.id} to make a clip of. Export it as .md or .html.`,
      );
    if (!footage)
      note(
        'There is no video, so the clip shows the screenshots that the agent got, or else the boxes of the UI tree.',
      );

    const layout = layoutOf(screen);
    const pages = scenes.map((scene, at) =>
      overlayPage(scene, layout, backdrops[at]?.size ?? screen, backdrops[at] ?? earliest),
    );
    const scope = new Scope();
    try {
      const folder = scope.tempFolder();
      const overlays = (await drawPages(pages, layout.frame, signal)).map((picture, at) => {
        const overlay = path.join(folder, `${at}.png`);
        fs.writeFileSync(overlay, picture);
        return overlay;
      });
      await runFfmpeg(cutArguments(scenes, overlays, layout, footage, file), signal).catch((error: unknown) => {
        signal.throwIfAborted();
        throw new LabFault(
          `The clip of run ${run.id} could not be made: ${messageOf(error)}. If its video is damaged, leave out video and pictures (--no-pixels).`,
        );
      });
    } finally {
      await scope.close();
    }
  },
};
