import type { Location } from "../hcl/source.ts";
import type { Risk, Subject } from "./finding.ts";
import type { Outcome } from "./report.ts";

export const IMPORT_STYLES = ["blocks", "for-each"] as const;
export type ImportStyle = (typeof IMPORT_STYLES)[number];

export interface Import {
  readonly to: string;
  readonly id: string;
}

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** The `import`, `moved` and `removed` blocks of one run. */
export interface Blocks {
  readonly imports: readonly Import[];
  readonly moves: readonly Move[];
  /** Resources that leave state and stay in the cloud. */
  readonly removals: readonly string[];
}

/** Something that got no code, because the code would be unsafe. */
export interface HeldBack {
  /** An address, or for `adopt` the live thing in words. */
  readonly what: string;
  readonly reason: string;
  readonly remedy: string;
  readonly location?: Location | undefined;
}

/** A block that the user should write in place of their own. */
export interface Replacement {
  readonly address: string;
  readonly reason: string;
  readonly hcl: string;
  readonly location: Location;
}

export interface Adopted {
  readonly subject: Subject;
  readonly message: string;
  readonly address: string;
  readonly risk?: Risk | undefined;
}

/** New entries for a map or a list. It holds nothing else of the file, which may have secrets. */
export interface Insertion {
  /** `var.teams["ana"]` */
  readonly into: string;
  readonly location: Location;
  readonly text: string;
}

export interface AttributeChange {
  readonly attribute: string;
  /** Null where it is not set. Both are absent for a document. */
  readonly live?: string | null;
  readonly declared?: string | null;
}

export interface PlannedChange {
  readonly address: string;
  readonly action: "add" | "change" | "replace" | "destroy";
  readonly attributes: readonly AttributeChange[];
}

/** What `terraform plan` will count among the audited types, once the code is in place. */
export interface Forecast {
  readonly import: number;
  readonly move: number;
  /** A replacement counts here and under `destroy`. */
  readonly add: number;
  readonly change: number;
  readonly destroy: number;
  readonly forget: number;
  readonly changes: readonly PlannedChange[];
  /** What the configuration takes away even so, a sentence each. */
  readonly losses: readonly string[];
}

export interface ImportReport extends Outcome, Blocks {
  readonly command: "import";
  /** Every new block, as HCL: declarations first. Empty if there is nothing to do. */
  readonly hcl: string;
  readonly insertions: readonly Insertion[];
  readonly adopted: readonly Adopted[];
  readonly heldBack: readonly HeldBack[];
  readonly replacements: readonly Replacement[];
  readonly forecast: Forecast;
  /** The files that `write` made or changed. Undefined without `write`. */
  readonly written?: readonly string[] | undefined;
}
