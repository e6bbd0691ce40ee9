import { useCallback } from 'react';
import { promptSchema, type Prompt } from '../../core/model.ts';
import type { Step } from '../../core/steps.ts';
import { useRecent } from '../data/recent.ts';
import { useJsonBlob } from '../data/use-blob.ts';
import type { Loaded } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';

export function usePrompt(step: Step | undefined): Loaded<Prompt> {
  return useJsonBlob(step?.request?.prompt, promptSchema);
}

/** A step's prompt from the model's last turn on, which is as quick to load at step 1,000 as at step 1. */
export function usePromptEnd(step: Step | undefined): Loaded<Prompt> {
  const { source } = useWorkspace();
  const blob = step?.request?.prompt;
  return useRecent(
    blob && `end of ${blob}`,
    useCallback(() => source.call('promptEnd', { blob: blob ?? '' }), [source, blob]),
  );
}
