import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Prompt } from '../../core/model.ts';
import { RECENT_MESSAGES } from '../../core/recording.ts';
import { BlobStore } from '../../recorder/store/blobs.ts';
import { recordingOf } from '../../recorder/store/recording.ts';

function stored(prompt: object) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const blobs = new BlobStore(folder);
  const request = { prompt: blobs.put(JSON.stringify(prompt)) } as never;
  const get = vi.spyOn(blobs, 'get');
  return { recent: recordingOf(blobs, '', []).recentPrompt?.(request), reads: get.mock.calls.length };
}

const conversation = (length: number): Prompt['messages'] =>
  Array.from({ length }, (_, at) => ({
    role: 'user',
    parts: [{ type: 'text', text: `日本 ${at} {"role":"user"} "messages":[ ${at ** 3}` }],
  }));
const tools = [{ name: 'click', description: 'é'.repeat(30_000) }];

test.each([0, 1, RECENT_MESSAGES, 5000])(
  'a prompt of %d messages gives its settings and its newest, from a few chunks',
  (length) => {
    const messages = conversation(length);
    const { recent, reads } = stored({ tools, maxOutputTokens: 9, messages });
    expect(recent).toEqual({ tools, maxOutputTokens: 9, messages: messages.slice(-RECENT_MESSAGES) });
    expect(reads).toBeLessThan(10);
  },
);

test('one in another layout is read whole', () => {
  const messages = conversation(30);
  const lookalike = [{ name: 'chat', parameters: { examples: [{ messages: [{ role: 'user' }] }] } }];
  expect(stored({ messages, tools }).recent).toEqual({ tools, messages });
  expect(stored({ tools: lookalike, messages }).recent).toEqual({ tools: lookalike, messages });
});
