import { useCallback, useLayoutEffect } from 'react';
import { promptSchema, type Prompt } from '../../core/model.ts';
import type { Step } from '../../core/steps.ts';
import { readRecent, useRecent } from '../data/recent.ts';
import { useJsonBlob } from '../data/use-blob.ts';
import type { Loaded } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';
import type { Playhead } from './playhead.ts';

export function usePrompt(step: Step | undefined): Loaded<Prompt> {
  return useJsonBlob(step?.request?.prompt, promptSchema);
}

/** A step's prompt from the model's last turn on, which is as quick to load at step 1,000 as at step 1. */
export function usePromptEnd(step: Step | undefined): Loaded<Prompt> {
  const { source } = useWorkspace();
  const blob = step?.request?.prompt;
  return useRecent(
    blob && keyOf(blob),
    useCallback(() => source.call('promptEnd', { blob: blob ?? '' }), [source, blob]),
  );
}

/** Asks for the end of a step's prompt as the playhead gets there, so that it loads while the step is being drawn. */
export function usePromptEndsAhead(playhead: Playhead): void {
  const { source } = useWorkspace();
  useLayoutEffect(() => {
    let asked: string | undefined;
    return playhead.subscribe(() => {
      const blob = playhead.value.step?.request?.prompt;
      if (blob && blob !== asked) void readRecent(keyOf(blob), () => source.call('promptEnd', { blob }));
      asked = blob;
    });
  }, [source, playhead]);
}

function keyOf(blob: string): string {
  return `end of ${blob}`;
}
