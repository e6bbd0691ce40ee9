import fs from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { ofType, type RunEvent } from '../../../core/events.ts';
import type { Manifest } from '../../../core/run.ts';
import { flatten } from '../../../core/ui.ts';
import type { Lab } from '../../../recorder/store/lab.ts';
import { credentialsIn } from '../../secrets/credentials.ts';
import { keysIn, namedSecrets, variablesOf, withVariable } from '../../secrets/named.ts';
import { addPasswords, isPasswordField } from '../../secrets/passwords.ts';
import { blobsIn, isPicture, rewritten } from '../../secrets/payloads.ts';
import { Rewriter } from '../../secrets/rewriter.ts';
import { SecretList, type Secret } from '../../secrets/secret.ts';
import { tokensIn } from '../../secrets/tokens.ts';
import { isCode, isStream, LARGEST_READ } from './contents.ts';

/** All that an export is made from. */
export interface Sources {
  lab: Lab;
  manifests: readonly Manifest[];
  /** The runs whose blobs go in too. */
  recorded: ReadonlySet<string>;
  taskFiles: readonly string[];
  /** Labels and campaigns. */
  records: readonly object[];
}

const SHORTEST_TOKEN = 16;

/** Every secret of an export. One that any run gives away is then looked for in all of them. */
export async function findSecrets(
  { lab, manifests, recorded, taskFiles, records }: Sources,
  flags: readonly string[],
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<Secret[]> {
  const list = new SecretList(manifests.flatMap(({ secrets = [] }) => secrets.map(({ name }) => name)));
  const variables = variablesOf(manifests, env);
  for (const secret of [...namedSecrets(flags, manifests, variables), ...keysIn(variables)]) list.add(secret);

  const texts = new Set<string>();
  const credentials = new Map<string, Secret>();
  const readerOf = (code: boolean): Rewriter =>
    new Rewriter((text, site) => {
      if (text.length >= SHORTEST_TOKEN) texts.add(text);
      for (const found of credentialsIn(text, site, code))
        if (!credentials.has(found.value) && !isOnlyPart(found.value, text, list.all))
          credentials.set(found.value, found);
      return [];
    });
  const [reader, codeReader] = [readerOf(false), readerOf(true)];
  const seen = new Set<string>();
  const readBlobs = async (json: string, event: RunEvent): Promise<void> => {
    for (const { id, key } of blobsIn(json)) {
      const content = seen.has(id) ? undefined : lab.blobs.get(id);
      seen.add(id);
      if (!content || isPicture(content)) continue;
      await breathe(undefined, { signal });
      rewritten(isCode(event) ? codeReader : reader, content, isStream(key));
      if (key === 'prompt') await readBlobs(content.toString(), event);
    }
  };

  for (const manifest of manifests) {
    await breathe(undefined, { signal });
    reader.value(manifest);
    // A result lists what was typed, so the passwords of a run without its recording count too.
    const events = lab.events(manifest.id);
    const isWhole = recorded.has(manifest.id);
    addPasswords(events, isWhole ? passwordFields(lab, events) : [], list);
    if (!isWhole) continue;
    for (const stream of ['stdout', 'stderr'])
      reader.fragments(ofType(events, 'agent.output').flatMap((event) => (event.stream === stream ? event.text : [])));
    for (const event of events) {
      if (event.type !== 'agent.output') reader.value(event);
      await readBlobs(JSON.stringify(event), event);
    }
  }
  for (const record of records) reader.value(record);
  for (const file of taskFiles) {
    const content = fs.statSync(file).size > LARGEST_READ ? undefined : await fs.promises.readFile(file, { signal });
    if (content && !isPicture(content)) rewritten(isCode(file) ? codeReader : reader, content, false);
  }
  for (const secret of [...(await tokensIn(texts, signal)), ...credentials.values()]) list.add(secret);
  return list.all.map((secret) => withVariable(secret, variables));
}

/** After `Password:` a value is read only up to a space or a sign, which a known password may have in it. */
function isOnlyPart(value: string, text: string, known: readonly Secret[]): boolean {
  return known.some(
    ({ value: whole }) =>
      whole.startsWith(value) && text.includes(whole) && !text.split(whole).some((rest) => rest.includes(value)),
  );
}

function passwordFields(lab: Lab, events: RunEvent[]): Parameters<typeof addPasswords>[1] {
  const recording = lab.recording('', events);
  return ofType(events, 'snapshot').flatMap((snapshot) => {
    const tree = recording.tree(snapshot);
    return (tree ? flatten(tree) : []).filter(isPasswordField).map((field) => ({ t: snapshot.t, field }));
  });
}
