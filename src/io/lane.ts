import pLimit, { type LimitFunction } from "p-limit";

/** At most this many calls start in any window of this length. They may all start at once. */
export interface Quota {
  readonly calls: number;
  readonly windowMs: number;
}

/** The calls of a run that share a name share these limits. */
export interface LaneLimits {
  readonly name: string;
  readonly concurrency: number;
  readonly quota?: Quota;
}

export class Lane {
  readonly run: LimitFunction;
  readonly #quota: Quota | undefined;
  /** A ring of the latest starts, one for each call of the quota. */
  readonly #starts: number[] = [];
  #next = 0;

  constructor({ concurrency, quota }: LaneLimits) {
    this.run = pLimit(concurrency);
    this.#quota = quota;
  }

  /** Books the earliest start that the quota allows, and gives the wait until then in milliseconds. */
  book(now: number): number {
    if (!this.#quota) return 0;
    const start = Math.max(now, (this.#starts[this.#next] ?? -Infinity) + this.#quota.windowMs);
    this.#starts[this.#next] = start;
    this.#next = (this.#next + 1) % this.#quota.calls;
    return start - now;
  }
}
