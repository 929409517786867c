import { type Random, seededRandom } from "../../../mocks/estate/random.ts";

export class Dice {
  readonly #random: Random;

  /** Near seeds give near first numbers, so the seed is scrambled first. */
  constructor(seed: number, index: number) {
    this.#random = seededRandom(Math.imul(seed * 100_003 + index, 0x9e3779b1) ^ Math.imul(index, index * 0x85eb));
    this.#random();
  }

  chance(probability: number): boolean {
    return this.#random() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.#random() * items.length)]!;
  }

  /** Each item with the same probability, in their order. */
  some<T>(items: readonly T[], probability = 0.5): T[] {
    return items.filter(() => this.chance(probability));
  }
}
