/** A number in [0, 1) on each call. */
export type Random = () => number;

/** A linear congruential generator: poor randomness, but the same on every machine. */
export function seededRandom(seed: number): Random {
  let state = seed >>> 0;
  return (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Up to `count` different items, sorted. */
export function sample(random: Random, items: readonly string[], count: number): string[] {
  const chosen = new Set<string>();
  while (chosen.size < Math.min(count, items.length)) chosen.add(items[Math.floor(random() * items.length)] ?? "");
  return [...chosen].sort();
}

/** `prefix` with a number of fixed width, so that names sort as they were made. */
export function names(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => prefix + String(index).padStart(5, "0"));
}
