import { locate, type Range } from "../hcl/source.ts";
import type { UnknownReason } from "../terraform/value.ts";
import type { BlindSpot } from "./live.ts";
import type { Pattern } from "./pattern.ts";

/** The blind spot that an unknown value leaves in a declaration. */
export function unknownSpot(
  pattern: Pattern,
  reason: UnknownReason,
  { address, range }: { readonly address: string; readonly range?: Range | undefined },
): BlindSpot {
  const place = reason.range ?? range;
  return { pattern, reason: reason.summary, remedy: reason.remedy, address, location: place && locate(place) };
}
