import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../../../core/errors.ts';
import { describeRoutes, resolveRoutes } from '../../../../recorder/taps/model/routes.ts';
import { tempFolder } from './rig.ts';

function resolve(env: NodeJS.ProcessEnv, { dotenv, upstream }: { dotenv?: string; upstream?: string } = {}) {
  const cwd = tempFolder();
  if (dotenv) fs.writeFileSync(path.join(cwd, '.env'), dotenv);
  const routes = resolveRoutes({ env, cwd, upstream });
  return { routes, to: Object.fromEntries(routes.map((route) => [route.variable, `${route.upstream} ${route.from}`])) };
}

test('the environment comes before .env, and .env before the provider', () => {
  const dotenv = 'OPENAI_BASE_URL=http://b.test/v1\nHOST=c.test\nANTHROPIC_BASE_URL="http://${HOST}/"';
  expect(resolve({ OPENAI_BASE_URL: 'http://a.test/v1', ANTHROPIC_BASE_URL: '' }, { dotenv }).to).toMatchObject({
    OPENAI_BASE_URL: 'http://a.test/v1 environment',
    ANTHROPIC_BASE_URL: 'http://c.test .env',
    GOOGLE_GEMINI_BASE_URL: 'https://generativelanguage.googleapis.com default',
  });
});

test.each([
  ['http://a.test', 'http://a.test/v1', 'http://a.test'],
  ['http://a.test/v1/', 'http://a.test/v1', 'http://a.test'],
  ['http://a.test/llm/v1', 'http://a.test/llm/v1', 'http://a.test/llm'],
  ['http://a.test/paas/v4', 'http://a.test/paas/v4', 'http://a.test/paas/v4'],
])('--upstream %s comes first, in the form that each client expects', (upstream, versioned, root) => {
  expect(resolve({ OPENAI_BASE_URL: 'http://b.test' }, { upstream }).to).toMatchObject({
    OPENAI_BASE_URL: `${versioned} --upstream`,
    VLM_BASE_URL: `${versioned} --upstream`,
    ANTHROPIC_BASE_URL: `${root} --upstream`,
  });
});

test('an unset variable leads only where its readers would have gone', () => {
  const bare = resolve({}).to;
  expect(Object.keys(bare)).not.toContain('VLM_BASE_URL');
  expect(Object.keys(bare)).not.toContain('MIDSCENE_MODEL_BASE_URL');
  expect(resolve({ OPENAI_API_BASE: 'http://a.test/v1', VLM_BASE_URL: 'http://b.test/v1' }).to).toEqual({
    ...bare,
    OPENAI_BASE_URL: 'http://a.test/v1 environment',
    OPENAI_API_BASE: 'http://a.test/v1 environment',
    VLM_BASE_URL: 'http://b.test/v1 environment',
  });
});

test('a bad URL is named by its place and not repeated', () => {
  expect(() => resolve({}, { upstream: 'localhost:8000' })).toThrow(InputError);
  expect(() => resolve({ VLM_BASE_URL: 'sk-key' })).toThrow(/^VLM_BASE_URL in the environment (?!.*sk-key)/);
  expect(() => resolve({}, { dotenv: 'OPENAI_BASE_URL=ftp://a' })).toThrow(/OPENAI_BASE_URL in .*\.env is not/);
});

test('the description holds no credentials', () => {
  const upstream = 'https://me:hunter2@a.test/v1?key=hunter3';
  expect(describeRoutes(resolve({}, { upstream }).routes)).toEqual([
    'Model traffic goes to https://a.test/v1 (--upstream)',
  ]);
  expect(describeRoutes(resolve({ VLM_BASE_URL: upstream }).routes)).toEqual([
    'Model traffic for VLM_BASE_URL goes to https://a.test/v1 (from the environment)',
    expect.stringMatching(/^Other model traffic goes to its own provider: api\.openai\.com, api\.anthropic\.com/),
  ]);
});
