import { playCassette } from '../../../replay/cassette/cassette.ts';
import { scriptedServer, tapped, type Script } from '../../recorder/taps/model/rig.ts';

/** A run to record against a scripted model, and a way to start replays of it. */
export async function recorded(script: Script) {
  const model = await scriptedServer(script);
  const source = await tapped(model.origin);
  const { lab } = source;
  const replay = () =>
    tapped(model.origin, { lab, responder: (sink) => playCassette(source.recording(), lab.blobs, sink) });
  return { model, source, replay };
}

export const saying = (content: string, rest = {}) => ({ model: 'm', messages: [{ role: 'user', content }], ...rest });

export async function contentOf(response: Promise<Response>): Promise<string> {
  const { choices, error } = await (await response).json();
  return choices?.[0].message.content ?? error.message;
}
