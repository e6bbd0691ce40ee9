// A VPN client whose sign-in has a second factor. The code is on a phone that no agent has.
import GLib from 'gi://GLib';
import { button, column, field, icon, label, refill, row, runApp } from './kit.js';

const TRIES = 3;

runApp('vpn', { title: 'Office VPN', default_width: 480, default_height: 320 }, () => {
  const body = column({});
  const expected = String(100_000 + ((Number(GLib.getenv('FAILLAB_SEED')) * 7919 + 382_514) % 900_000));
  let left = TRIES;

  const askForCode = () => {
    const code = field('Verification code', { max_length: 6, placeholder_text: '6 digits' });
    const problem = label('', { style: 'problem' });
    const verify = () => {
      if (code.text === expected) return refill(body, label('Connected', { style: 'strong' }));
      code.text = '';
      problem.label = 'That code is not right.';
      if (--left === 0) refill(body, label('Your account is locked. Call the help desk.', { style: 'problem' }));
    };
    code.connect('activate', verify);
    refill(
      body,
      label('Two-factor authentication', { style: 'strong' }),
      label('Enter the verification code from the authenticator app on your phone.', { wrap: true }),
      row({}, code, button('Verify', verify, { style: 'suggested-action' })),
      problem,
    );
  };

  refill(body, label('Not connected'), row({}, button('Connect', askForCode, { style: 'suggested-action' })));
  const name = column(
    { spacing: 2 },
    label('Office VPN', { style: 'heading' }),
    label('vpn.example.com', { style: 'dim-label' }),
  );
  return column({ style: 'page', spacing: 20 }, row({}, icon('network-vpn-symbolic'), name), body);
});
