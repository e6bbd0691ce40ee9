/** The phone's clock stands still, so that the same state always looks the same. */
export const CLOCK = { time: '10:30', date: 'Tuesday, March 4' };
