import type { EventOf } from '../../core/events.ts';
import type { Prompt } from '../../core/model.ts';
import { RECENT_MESSAGES } from '../../core/recording.ts';
import type { Lab } from '../../recorder/store/lab.ts';
import { NotFound } from '../queries.ts';

export function promptEnd(lab: Lab, blob: string): Prompt {
  const recording = lab.recording('', []);
  // Only its blob is read.
  const request = { prompt: blob } as EventOf<'model.request'>;
  const end = recording.recentPrompt?.(request);
  const reaches = ({ messages }: Prompt): boolean =>
    messages.length < RECENT_MESSAGES || messages.slice(0, -1).some(({ role }) => role === 'assistant');
  const prompt = end && reaches(end) ? end : recording.prompt(request);
  if (!prompt) throw new NotFound(`The prompt ${blob.slice(0, 12)} is missing from the lab, or damaged.`);
  return prompt;
}
