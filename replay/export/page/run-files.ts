import fs from 'node:fs';
import type { RunEvent } from '../../../core/events.ts';
import { PAGE_FILES } from '../../../core/exported-page.ts';
import type { ContentPart } from '../../../core/model.ts';
import type { Run } from '../../../core/run.ts';
import { readSteps } from '../../../diagnosis/read-steps.ts';
import type { Lab } from '../../../recorder/store/lab.ts';
import { runFfmpeg } from '../run-ffmpeg.ts';
import type { PageFile } from './archive.ts';

/** An image in a prompt's JSON. A string escapes its quotes, so no text can look like this. */
const IMAGE_BLOB = /"blob":"([0-9a-f]{64})"/g;

export function jsonFile(name: string, value: unknown): PageFile {
  return { name, parts: [{ key: name, read: () => Buffer.from(JSON.stringify(value)) }] };
}

/** All that the run view reads of a recording, but for its video. Undefined where the lab has only the run's result. */
export function recordingFiles(lab: Lab, run: Run): { text: PageFile[]; pictures: PageFile[] } | undefined {
  const events = lab.events(run.id);
  if (events.length === 0) return undefined;
  const [text, pictures] = [new Set<string | undefined>(), new Set<string | undefined>()];
  for (const event of events) {
    text.add(textOf(event));
    for (const blob of picturesOf(event, lab)) pictures.add(blob);
  }
  const blobFiles = (ids: Set<string | undefined>): PageFile[] =>
    [...ids].flatMap((id = '') => {
      // A prompt that repeats its history shares most of its chunks with the one before.
      const parts = lab.blobs.partsOf(id)?.map((key) => ({ key, read: () => lab.blobs.get(key) ?? Buffer.alloc(0) }));
      return parts ? { name: PAGE_FILES.blob(id), parts } : [];
    });
  return {
    text: [
      jsonFile(PAGE_FILES.events(run.id), events),
      jsonFile(PAGE_FILES.readings(run.id), readSteps(lab.recording(run.instruction, events))),
      ...blobFiles(text),
    ],
    pictures: blobFiles(pictures),
  };
}

function textOf(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'model.request':
      return event.prompt;
    case 'model.response':
      return event.body;
    case 'snapshot':
      return event.tree;
    case 'agent.observation':
    case 'dom':
      return event.blob;
    case 'resource':
      return /^text\/css|^image\/svg/i.test(event.mime) ? event.blob : undefined;
    default:
      return undefined;
  }
}

function picturesOf(event: RunEvent, lab: Lab): (string | undefined)[] {
  if (event.type === 'resource') return textOf(event) ? [] : [event.blob];
  if ('content' in event)
    return event.content.map((part: ContentPart) => (part.type === 'image' ? part.blob : undefined));
  const prompt = event.type === 'model.request' ? lab.blobs.get(event.prompt ?? '')?.toString() : undefined;
  return [...(prompt?.matchAll(IMAGE_BLOB) ?? [])].map(([, id]) => id);
}

/**
 * A recording is in fragments with no index, and may end in part of one. Not every browser can seek in that, so it is
 * made a plain MP4, with the same frames. `scratch` is a file to use for that.
 */
export async function videoFile(id: string, video: string, scratch: string, signal: AbortSignal): Promise<PageFile> {
  const plain = await runFfmpeg(
    ['-i', `file:${video}`, '-c', 'copy', '-movflags', '+faststart', '-f', 'mp4', `file:${scratch}`],
    signal,
  ).then(
    () => scratch,
    () => video,
  );
  const content = fs.readFileSync(plain);
  const name = PAGE_FILES.video(id);
  return { name, parts: [{ key: name, read: () => content }] };
}
