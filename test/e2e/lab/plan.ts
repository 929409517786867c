/** The parts of `terraform show -json` that tests read. */
export interface Plan {
  readonly resource_changes?: readonly ResourceChange[];
  readonly planned_values: { readonly outputs?: Readonly<Record<string, { readonly value?: unknown }>> };
}

export interface ResourceChange {
  readonly address: string;
  readonly previous_address?: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly change: {
    readonly actions: readonly ("no-op" | "read" | "create" | "update" | "delete" | "forget")[];
    readonly before: Readonly<Record<string, unknown>> | null;
    readonly after: Readonly<Record<string, unknown>> | null;
    readonly after_unknown?: Readonly<Record<string, unknown>>;
    readonly importing?: { readonly id: string };
  };
}

export type PlanCounts = Partial<Record<"import" | "move" | "create" | "update" | "delete" | "forget", number>>;

/** Zeros are left out, so a plan with nothing to do is `{}`. A replacement counts as a create and a delete. */
export function countsOf(plan: Plan): PlanCounts {
  const counts: PlanCounts = {};
  const count = (step: keyof PlanCounts): void => {
    counts[step] = (counts[step] ?? 0) + 1;
  };
  for (const { change, previous_address: movedFrom } of plan.resource_changes ?? []) {
    if (change.importing) count("import");
    if (movedFrom) count("move");
    for (const action of change.actions) if (action !== "no-op" && action !== "read") count(action);
  }
  return counts;
}
