import type { AddCommand } from './declaration.ts';

export function declareLabels(_command: AddCommand): void {}
