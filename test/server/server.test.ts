import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { VIDEO_FILE } from '../../recorder/store/lab.ts';
import type { CampaignDetail, Change, Library, RunDetail } from '../../server/api.ts';
import { startServer } from '../../server/server.ts';
import { beginRun, endRun, judged, servedLab, storeCampaign, storeRun } from './stored-runs.ts';

async function read<T>(url: string) {
  return (await (await fetch(url)).json()) as T;
}

/** `fetch` would tidy the path and refuse to set Host. */
async function statusOf(url: string, rest: string, options: http.RequestOptions = {}) {
  const request = http.request(url, { path: new URL(url).pathname + rest, ...options }).end();
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  response.resume();
  return response.statusCode;
}

describe('who is answered', () => {
  test('only a request with the secret, a local Host and no foreign Origin', async () => {
    const { url } = await servedLab();
    const { origin, hostname } = new URL(url);
    expect(hostname).toBe('127.0.0.1');
    for (const route of ['', 'api/library']) {
      expect(await statusOf(url, route)).toBe(200);
      expect(await statusOf(url, route, { headers: { origin } })).toBe(200);
      expect(await statusOf(url, route, { headers: { host: 'localhost:9000' } })).toBe(200);
      expect(await statusOf(url, route, { headers: { host: 'lab.example' } })).toBe(403);
      expect(await statusOf(url, route, { headers: { origin: 'http://site.example' } })).toBe(403);
      expect(await statusOf(origin, route)).toBe(403);
      expect(await statusOf(`${origin}/${'0'.repeat(32)}/`, route)).toBe(403);
    }
    expect(await statusOf(url, 'api/library', { method: 'POST' })).toBe(405);
    expect((await fetch(url.slice(0, -1))).url).toBe(url);
  });

  test('a lab keeps its port between launches, but not its secret', async () => {
    const { lab, server, url } = await servedLab();
    const beside = await startServer({ lab });
    await Promise.all([server.close(), beside.close()]);
    const again = await startServer({ lab });
    onTestFinished(() => again.close());
    expect(new URL(beside.url).port).not.toBe(new URL(url).port);
    expect(new URL(again.url).port).toBe(new URL(url).port);
    expect(await statusOf(url, 'api/library')).toBe(403);
  });

  test('a chosen port that is taken is bad input', async () => {
    const { lab, url } = await servedLab();
    const starting = startServer({ lab, port: Number(new URL(url).port) });
    await expect(starting).rejects.toThrow(InputError);
    await expect(starting).rejects.toThrow(/another program is using it/);
  });

  test('no path leads out of the app or the lab', async () => {
    const { url } = await servedLab();
    for (const route of ['../../package.json', '%2e%2e/%2e%2e/package.json', 'api/video/..', 'api/run/../x', '%'])
      expect([400, 403, 422], route).toContain(await statusOf(url, route));
    for (const route of ['api/blob/../../x', 'api/constructor', 'assets'])
      expect(await statusOf(url, route), route).toBe(404);
  });
});

describe('reading', () => {
  test('runs, their events and campaigns', async () => {
    const { lab, url } = await servedLab();
    expect(await read(`${url}api/library`)).toEqual({ runs: [], open: [], campaigns: [], problems: [] });
    expect(fs.existsSync(lab.folder)).toBe(false);

    const source = storeRun(lab, 'greet', judged(false));
    const campaign = storeCampaign(lab, source, [judged(false), judged(true)]);
    const library = await read<Library>(`${url}api/library`);
    expect(library.runs.map(({ id }) => id).sort()).toEqual([source, ...campaign.runs].sort());
    expect(library.campaigns).toMatchObject([{ ...campaign, valid: 2, reproduced: 1 }]);
    expect(await read<RunDetail>(`${url}api/run/${source}`)).toMatchObject({
      run: { id: source, outcome: 'failed' },
      events: judged(false),
    });
    expect(await read<CampaignDetail>(`${url}api/campaign/${campaign.id}`)).toMatchObject({
      campaign: { reproducedBy: [campaign.runs[0]] },
      source: { id: source },
      planned: campaign.runs,
    });
    expect(await read(`${url}api/run/absent`)).toEqual({ error: `There is no run "absent" in ${lab.folder}.` });
  });

  test('a damaged run and one from a newer version are reported, and the rest are listed', async () => {
    const { lab, url } = await servedLab();
    const [sound, damaged, newer] = ['a', 'b', 'c'].map((task) => storeRun(lab, task, judged(true)));
    fs.writeFileSync(path.join(lab.runsFolder, damaged!, 'run.json'), '{');
    fs.writeFileSync(path.join(lab.runsFolder, newer!, 'run.json'), '{"format":99}');
    const { runs, problems } = await read<Library>(`${url}api/library`);
    expect(runs.map(({ id }) => id)).toEqual([sound]);
    expect(problems).toEqual(
      expect.arrayContaining([expect.stringContaining('is damaged'), expect.stringContaining('has format 99')]),
    );
    expect(await statusOf(url, `api/run/${damaged}`)).toBe(422);
  });

  test('a blob is never served as something that a browser would run', async () => {
    const { lab, url } = await servedLab();
    const page = '<!doctype html><script>document.title = "ran"</script>';
    const response = await fetch(`${url}api/blob/${lab.blobs.put(page)}`);
    expect(await response.text()).toBe(page);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining('sandbox'),
    });
  });

  test('video by ranges', async () => {
    const { lab, url } = await servedLab();
    const id = storeRun(lab, 'greet', judged(true));
    expect(await statusOf(url, `api/video/${id}`)).toBe(404);
    fs.writeFileSync(path.join(lab.runsFolder, id, VIDEO_FILE), '0123456789');
    const part = async (range: string) => {
      const response = await fetch(`${url}api/video/${id}`, { headers: { range } });
      return [response.status, response.headers.get('content-range'), await response.text()];
    };
    expect(await part('bytes=2-4')).toEqual([206, 'bytes 2-4/10', '234']);
    expect(await part('bytes=-2')).toEqual([206, 'bytes 8-9/10', '89']);
    expect((await part('bytes=10-'))[0]).toBe(416);
  });

  test('a video that was cut short ends at its last whole fragment', async () => {
    const { lab, url } = await servedLab();
    const id = storeRun(lab, 'greet', judged(true));
    const boxes = ['ftyp', 'moov', 'moof', 'mdat', 'moof', 'mdat'].map((type) => `\0\0\0\x0a${type}..`).join('');
    for (const [kept, served] of [
      [60, 60],
      [59, 40],
      [50, 40],
      [43, 40],
    ]) {
      fs.writeFileSync(path.join(lab.runsFolder, id, VIDEO_FILE), boxes.slice(0, kept));
      const response = await fetch(`${url}api/video/${id}`, { headers: { range: 'bytes=0-' } });
      expect(response.headers.get('content-range')).toBe(`bytes 0-${served! - 1}/${served}`);
      expect(await response.text()).toBe(boxes.slice(0, served));
    }
  });

  test('the app may run only its own scripts, and the stage for recorded pages none', async () => {
    const { url } = await servedLab();
    const policy = async (file: string) => (await fetch(url + file)).headers.get('content-security-policy');
    expect(await policy('')).toMatch(/^default-src 'none';.* script-src 'self';/);
    expect(await policy('')).not.toContain('unsafe');
    expect(await policy('stage.html')).toMatch(/^default-src 'none';/);
    expect(await policy('stage.html')).not.toMatch(/script-src|-src [^;]*'self'/);
  });
});

describe('live events', () => {
  async function listen(url: string) {
    const { body } = await fetch(`${url}api/changes`);
    const reader = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    return async () => {
      let message = (await reader.read()).value!;
      while (message.event === 'topic') message = (await reader.read()).value!;
      return JSON.parse(message.data) as Change;
    };
  }

  test('tell of a run as it begins, ends and is removed', async () => {
    const { lab, url } = await servedLab();
    const next = await listen(url);
    const writer = beginRun(lab, 'greet');
    const change = { runs: [writer.manifest.id], campaigns: [] };
    expect(await next()).toEqual(change);
    expect(await read(`${url}api/library`)).toMatchObject({ runs: [], open: [{ task: 'greet' }] });
    endRun(lab, writer, judged(true));
    expect(await next()).toEqual(change);
    expect(await read(`${url}api/library`)).toMatchObject({ runs: [{ outcome: 'passed' }], open: [] });
    fs.rmSync(writer.folder, { recursive: true });
    expect(await next()).toEqual(change);
  });

  test('tell of a run whose recording process was killed, though no file changed', async () => {
    const { lab, url } = await servedLab();
    const owner = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    onTestFinished(() => void owner.kill());
    const { id } = beginRun(lab, 'greet', { owner: { host: os.hostname(), pid: owner.pid! } }).manifest;
    const next = await listen(url);
    owner.kill('SIGKILL');
    expect((await next()).runs).toEqual([id]);
    expect(await read(`${url}api/run/${id}`)).toMatchObject({ run: { outcome: 'interrupted' } });
  });
});
