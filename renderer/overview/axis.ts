import './chart.css';

/** The app's look, for any axis. */
export const AXIS = {
  stroke: 'var(--line)',
  tickStroke: 'var(--line)',
  tickLength: 4,
  tickLabelProps: { fill: 'var(--muted)', fontSize: 11, fontFamily: 'inherit' },
};
