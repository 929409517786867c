import { unknownValue, type Value } from "../value.ts";
import type { FunctionContext } from "./context.ts";

export function callFunction(name: string, _args: readonly Value[], context: FunctionContext): Value {
  return unknownValue({
    summary: `iam-drift does not evaluate ${name}()`,
    remedy: "Audit a plan with --plan.",
    range: context.range,
  });
}
