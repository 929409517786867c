import { getHeapStatistics } from "node:v8";
import { LimitError } from "./value.ts";

/** Running out of heap ends the process without a word about the cause, so work stops short of it. */
const USABLE_HEAP = 0.8;

export function freeMemory(): number {
  const heap = getHeapStatistics();
  return heap.heap_size_limit * USABLE_HEAP - heap.used_heap_size;
}

/** `what` starts the sentence of the refusal. */
export function requireMemory(what: string, bytes: number = 0): void {
  if (bytes > freeMemory()) {
    throw new LimitError(`${what} needs more memory than Node may use. Raise --max-old-space-size in NODE_OPTIONS.`);
  }
}
