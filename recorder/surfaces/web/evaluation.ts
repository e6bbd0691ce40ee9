import type { Protocol } from 'devtools-protocol';

export function describeThrow({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return exception?.description?.split('\n')[0] ?? text;
}

/** What an oracle's expression came to. It throws if that did. */
export function verdictOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): {
  truthy: boolean;
  shown: string;
} {
  if (exceptionDetails) throw new Error(describeThrow(exceptionDetails));
  if (result.objectId) return { truthy: true, shown: result.description?.split('\n')[0] ?? result.type };
  const { unserializableValue: special } = result;
  if (special) return { truthy: !['NaN', '-0', '0n'].includes(special), shown: special };
  return { truthy: Boolean(result.value), shown: JSON.stringify(result.value) ?? 'undefined' };
}
