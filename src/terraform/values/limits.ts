import { LimitError } from "../value.ts";

export const MAX_COLLECTION_SIZE: number = 1_000_000;
/** Counts every element at every level, as often as it occurs. */
export const MAX_VALUE_SIZE: number = 4_000_000;
export const MAX_STRING_LENGTH: number = 32_000_000;
export const MAX_VALUE_DEPTH: number = 256;
/** Numbers lie between 1e-1000 and 1e1000, and are written with at most as many digits. */
export const MAX_NUMBER_DIGITS: number = 1000;

function limit(maximum: number, describe: (maximum: string) => string): (actual: number) => void {
  return (actual: number): void => {
    if (actual > maximum) throw new LimitError(describe(maximum.toLocaleString("en-US")));
  };
}

export const checkCollectionSize: (size: number) => void = limit(
  MAX_COLLECTION_SIZE,
  (maximum: string): string => `A collection would pass the limit of ${maximum} elements`,
);
export const checkValueSize: (size: number) => void = limit(
  MAX_VALUE_SIZE,
  (maximum: string): string => `A value would pass the limit of ${maximum} elements, nested ones included`,
);
export const checkStringLength: (length: number) => void = limit(
  MAX_STRING_LENGTH,
  (maximum: string): string => `A text would pass the limit of ${maximum} characters`,
);
export const checkValueDepth: (depth: number) => void = limit(
  MAX_VALUE_DEPTH,
  (maximum: string): string => `A value is nested deeper than the limit of ${maximum} levels`,
);
export const checkNumberDigits: (digits: number) => void = limit(
  MAX_NUMBER_DIGITS,
  (maximum: string): string => `A number would pass the limit of ${maximum} digits`,
);
