// A print queue whose printer is off the network. Resuming it starts the job, which fails and pauses it again.
import { button, column, icon, label, row, runApp } from './kit.js';

runApp('printer', { title: 'Print Queue', default_width: 620, default_height: 340 }, () => {
  const state = label('Paused', { style: 'problem' });
  const job = row(
    { style: 'line', height_request: 48 },
    label('Quarterly report.pdf', { hexpand: true }),
    label('12 pages'),
    label('Waiting', { style: 'dim-label' }),
  );
  const resume = button('Resume', () => (state.label = 'Paused: the printer could not be reached'));
  return column(
    { spacing: 0 },
    row(
      { style: 'page' },
      icon('printer'),
      column({ spacing: 2, hexpand: true }, label('Office Laser', { style: 'heading' }), state),
      resume,
    ),
    column({ style: 'view', vexpand: true }, job),
  );
});
