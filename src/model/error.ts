import type { Diagnostic } from "../hcl/diagnostic.ts";

export type ErrorCode =
  "usage" | "configuration" | "file" | "state" | "credentials" | "wrong-account" | "nothing-to-check";

/** The run could not be made. The message names the cause, and is safe to print. */
export class IamDriftError extends Error {
  override readonly name = "IamDriftError";
  readonly code: ErrorCode;
  readonly remedy: string | undefined;
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: ErrorCode, message: string, remedy?: string, diagnostics: readonly Diagnostic[] = []) {
    super(message);
    this.code = code;
    this.remedy = remedy;
    this.diagnostics = diagnostics;
  }
}
