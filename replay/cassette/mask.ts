const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?';
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const DAY = '\\d{1,2}(?:st|nd|rd|th)?';

/** What differs between two runs that did the same. The order matters: a port can look like a time. */
const MASKS: [RegExp, string][] = [
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<uuid>'],
  [/\b[0-9a-f]{24,}\b/gi, '<hex>'],
  [/(?:(?<![\w.])(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/|\b[A-Z]:\\\S{0,200}?\\Temp\\)[^\s"'<>)]*/g, '<temp>'],
  [/(localhost|127\.0\.0\.1|\[::1\]):\d+/g, '$1:<port>'],
  [/(?<!\d)\d{4}-\d\d-\d\d(?:[T_ ]\d\d[:-]\d\d(?:[:-]\d\d(?:[.,-]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/g, '<date>'],
  [new RegExp(`\\b${WEEKDAY}(?:${MONTH} ${DAY}|${DAY} ${MONTH}),? \\d{4}\\b`, 'g'), '<date>'],
  [/\b(?:\d{1,2}[/.]\d{1,2}[/.]\d{4}|\d{4}\/\d{1,2}\/\d{1,2})\b|\d{4}年\d{1,2}月\d{1,2}日(?: ?星期.)?/g, '<date>'],
  [/(?<!\d)(?:20\d{6}[T_-]\d{6}|1\d{9}(?:\d{3})?(?:\.\d+)?)(?!\d)/g, '<date>'],
  [/\b\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AP]M\b)?/gi, '<time>'],
  [/\b(?:\d+ ?\/ ?)?\d+(?:\.\d+)? ?(?:ms|s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/g, '<duration>'],
  // The lab gives each replay another seed, which a task may put in its page's address.
  [/([?&#]seed=)\d+/g, '$1<seed>'],
  // Ids that an agent's account of its earlier steps repeats.
  [/(\b[Tt]ab(?:_id)?:? #?|#)[0-9A-F]{4}\b/g, '$1<tab>'],
  [/(\b(?:element|index)(?: with index| at index)?[ :=#]{1,2}\[?)\d+\b/gi, '$1#'],
  [/(\b(?:ref|uid)[ =]|@)(?:(?:f\d+)?e\d+|\d+_\d+)\b/g, '$1#'],
];

export function mask(text: string): string {
  return MASKS.reduce((masked, [pattern, mark]) => masked.replace(pattern, mark), text);
}
