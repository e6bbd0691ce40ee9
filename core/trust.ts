/** What an imported run would do on this machine. No text in it has a control character. */
export interface TrustRequest {
  run: string;
  /** The name of the file that it came in. */
  file: string;
  /** Each kind of thing that would run, with every instance in full. */
  parts: { title: string; lines: string[] }[];
  cautions: string[];
}

export function trustHeading({ run, file }: TrustRequest): string {
  return `Run ${run} holds what came in ${file}. Replaying it would run this, with your rights:`;
}

export function describeTrust(request: TrustRequest): string {
  return [
    trustHeading(request),
    ...request.parts.flatMap(({ title, lines }) => ['', title, ...lines.map((line) => `  ${line}`)]),
    '',
    ...request.cautions,
    'Nothing was run. If you trust all of it, add --trust.',
  ].join('\n');
}
