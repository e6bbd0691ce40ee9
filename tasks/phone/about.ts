/** What the phone says of itself, in Settings and to adb. Its commands answer as this version of Android does. */
export const ABOUT = { maker: 'Failure Lab', model: 'Virtual Phone', release: '13', sdk: '33' };
