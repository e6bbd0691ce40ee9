import type { AddCommand } from './declaration.ts';

export function declareDiagnosis(_command: AddCommand): void {}
