import { unescape } from 'node:querystring';
import { nameFrom, type Secret } from './secret.ts';

const RULE = /^@secretlint\/secretlint-rule-/;
/** A page could turn the rules off with a comment. The other two report whole addresses, and miss many. */
const UNUSED_RULES = /filter-comments|basicauth|database-connection-string/;
const BATCH_CHARACTERS = 1 << 20;
/** What the rule set has no rule for. */
const SHAPES: [name: string, pattern: RegExp][] = [
  ['JWT', /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/g],
  ['Google', /(?<![\w-])(?:AIza[\w-]{35}(?![\w-])|ya29\.[\w-]{30,})/g],
  ['Stripe', /\b[sr]k_(?:live|test)_[A-Za-z\d]{20,}/g],
  ['AWS', /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/g],
  ['API', /(?<![\w-])(?:sk|xai)-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z\d]{16})[\w-]{24,}/g],
];

/** The well-known token shapes in some texts, by secretlint's recommended rules and a few more. */
export async function tokensIn(texts: Iterable<string>, signal?: AbortSignal): Promise<Secret[]> {
  const [{ lintSource }, { rules: all }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const rules = all.filter(({ meta }) => !UNUSED_RULES.test(meta.id)).map((rule) => ({ id: rule.meta.id, rule }));
  const found: Secret[] = [];
  const add = (maker: string, value: string, origin: string): void =>
    void found.push({ name: nameFrom(`${maker} token`, 'TOKEN'), value, kind: 'token', origin });
  for (const content of batchesOf(texts)) {
    signal?.throwIfAborted();
    const { messages } = await lintSource({
      source: { content, filePath: 'export.txt', ext: '.txt', contentType: 'text' },
      options: { config: { rules }, noPhysicFilePath: true },
    });
    for (const { ruleId, range, data } of messages) {
      const maker = ruleId.replace(RULE, '');
      add(maker, tokenOf(content.slice(...range), data), `a token by secretlint's ${maker} rule`);
    }
    for (const [maker, pattern] of SHAPES)
      for (const [value] of content.matchAll(pattern)) add(maker, value, `a token's shape (${maker})`);
  }
  return found;
}

/** Some rules point at the name before the token, or at the rest of the line too. */
function tokenOf(reported: string, data: object = {}): string {
  const [value] = Object.values(data).filter((each): each is string => typeof each === 'string' && each.length >= 16);
  const token = value ?? reported;
  return token.startsWith('-----BEGIN') ? reported : (/[^\s"']+/.exec(token.replace(/^_authToken=/, ''))?.[0] ?? '');
}

function* batchesOf(texts: Iterable<string>): Generator<string> {
  let batch = '';
  for (const text of texts) {
    // A rule does not see a token that follows `\n` or `%20` with no space between.
    const plain = /%[\dA-F]{2}|\\[nrt]/i.test(text) ? unescape(text).replace(/\\+[nrt]/g, '\n') : '';
    batch += `${text}\n\0\n${plain}\n\0\n`;
    if (batch.length < BATCH_CHARACTERS) continue;
    yield batch;
    batch = '';
  }
  if (batch) yield batch;
}
