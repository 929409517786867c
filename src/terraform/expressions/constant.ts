import { Problem } from "../../hcl/problem.ts";
import type { CallNode, Expression, ReferenceNode } from "../../hcl/syntax.ts";
import type { Value } from "../value.ts";
import { evaluate } from "./evaluate.ts";
import type { Evaluator } from "./evaluator.ts";
import { noteSingle } from "./origin.ts";
import { scopeOf } from "./scope.ts";

function resolve(node: ReferenceNode): never {
  const remedy = "If it is text, put it in double quotes. Otherwise compute it in a local.";
  throw new Problem("Terraform allows no reference in a variable's value", remedy, node);
}

function call(node: CallNode): never {
  const remedy = "Write the result out, or call the function in a local.";
  throw new Problem("Terraform allows no function in a variable's value", remedy, node);
}

/** An expression in a variables file, a default or a backend. Throws `Problem`. */
export function evaluateConstant(node: Expression, evaluator: Evaluator): Value {
  const scope = scopeOf({ evaluator, isConstant: true, invariants: new Map(), resolve, call });
  return noteSingle(evaluate(node, scope), node);
}
