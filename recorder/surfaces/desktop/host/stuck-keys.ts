import type { XAddress } from '../../../../tasks/linux-desktop/x11/connection.ts';
import type { Scope } from '../../../process/scope.ts';
import { openDisplay } from '../x11/display.ts';
import { BUTTONS } from '../x11/event-decoder.ts';
import { EVENT } from '../x11/record.ts';

/** An agent that is stopped half way through a chord or a drag would leave it held. A person's own keys stay down. */
export async function releaseAtClose(address: XAddress, scope: Scope): Promise<void> {
  const x = await openDisplay(address, scope);
  const xtest = await x.extension('xtest').catch(() => undefined);
  const release = async (): Promise<void> => {
    const down = await x.ask<Buffer>((done) => x.client.QueryKeymap(done));
    for (let keycode = 0; keycode < down.length * 8; keycode++) {
      if (down.readUInt8(keycode >> 3) & (1 << (keycode & 7))) xtest?.FakeInput(EVENT.keyUp, keycode, 0, 0, 0, 0);
    }
    for (const button of Object.values(BUTTONS)) xtest?.FakeInput(EVENT.buttonUp, button, 0, 0, 0, 0);
    await x.sync();
  };
  // A display that has gone holds nothing.
  scope.defer(() => release().catch(() => {}));
}
