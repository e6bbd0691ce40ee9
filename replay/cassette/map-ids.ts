import type { Prompt } from '../../core/model.ts';
import type { Sink } from '../../recorder/sink.ts';
import type { ModelCall } from '../../recorder/taps/model/answer.ts';
import { DIALECTS } from '../../recorder/taps/model/dialects/dialects.ts';
import { describeListed, pair, type Pairing } from './counterparts.ts';
import { idSitesIn, type IdSite } from './id-sites.ts';
import { listingsOf } from './listings.ts';
import { rewrite } from './rewrite.ts';

/** A recorded reply, with each id changed to the one that the live prompt gives the same element. */
export function mapIds(body: Buffer, recorded: Prompt, { request, prompt, step }: ModelCall, sink: Sink): Buffer {
  const dialect = DIALECTS.find(({ name }) => name === request.dialect);
  if (!dialect || !prompt) return body;
  const [before, after] = [listingsOf(recorded), listingsOf(prompt)];
  const decided = new Map<string, string>();

  const liveId = (site: IdSite): string => {
    const key = `${site.isTab} ${site.id}`;
    const id = decided.get(key) ?? decide(site.id, pair(site, before, after), step, sink);
    decided.set(key, id);
    return id;
  };
  return rewrite(body, dialect, (text, is) =>
    idSitesIn(text, is)
      .map((site) => ({ site, text: liveId(site) }))
      .flatMap(({ site: { offset, id }, text }) => (text === id ? [] : [{ offset, length: id.length, text }])),
  );
}

function decide(id: string, { was, now, usurper }: Pairing, step: number, sink: Sink): string {
  if (was && now) {
    if (now.id !== id) sink.emit({ type: 'replay.mapping', step, from: id, to: now.id, element: describeListed(was) });
    return now.id;
  }
  if (was ?? usurper) {
    const meant = was
      ? `${describeListed(was)}, which the prompt no longer lists`
      : 'which its own prompt did not list';
    const means = usurper ? `, and now means ${describeListed(usurper)}` : '';
    const message = `The reply names ${id}, ${meant}. The id is left as it is${means}.`;
    sink.emit({ type: 'replay.divergence', step, what: 'prompt', message });
  }
  return id;
}
