// A window onto another machine. Installing its updates restarts that machine, which ends the session.
import { button, column, icon, label, row, runApp, save } from './kit.js';

/** @typedef {import('./kit.js').Widget} Widget */

/** @param {string} picture @param {string} title @param {Widget} state @param {Widget} action */
function job(picture, title, state, action) {
  return row(
    { style: 'bar' },
    icon(picture),
    column({ spacing: 2, hexpand: true }, label(title, { style: 'strong' }), state),
    action,
  );
}

runApp('remote', { title: 'build-01 – Remote Desktop', default_width: 700, default_height: 420 }, (window) => {
  const backup = label('Last run 9 days ago', { style: 'dim-label' });
  const startBackup = () => {
    save('backup.txt', ['started']);
    backup.label = 'Running';
  };
  return column(
    { spacing: 0 },
    label('Connected to build-01', { style: 'dark bar' }),
    column(
      { style: 'view page', vexpand: true },
      label('Maintenance', { style: 'heading' }),
      job(
        'software-update-available',
        'System updates',
        label('3 are available', { style: 'dim-label' }),
        button('Install updates', () => window.destroy()),
      ),
      job('drive-harddisk', 'Backup', backup, button('Start backup', startBackup)),
    ),
  );
});
