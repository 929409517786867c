import fc from "fast-check";

// Expressions that are mostly well typed, so that most have a value; now and then a part is of any kind at all.

const words = (text: string): string[] => text.trim().split(/\s*;\s*/);

const LEAVES = {
  S: words(
    `""; "a"; "b"; "Ana"; "a,b"; "dev"; "10"; "9"; "true"; " x y "; "né"; "👩‍👧"; "a\\nb"; "ana@example.com"; "<&>"`,
  ),
  N: words("0; 1; 2; 3; 7; -1; -4; 0.5; 0.1; 2.75; 100; 111122223333; 9007199254740993"),
  I: words("0; 0; 1; 1; 2; 3; -1"),
  B: words("true; false"),
  L: words(`[]; ["b", "a"]; local.members.ops; tolist(["x"]); toset(["ops", "dev"]); local.people[*].team`),
  M: words(`{}; { a = "x" }; tomap({ b = "y", dev = "z" }); { b = "a", a = "b" }`),
  X: words(`
    null; local.people; local.members; tomap(local.members); toset(local.people); slice(tolist(local.people), 0, 0);
    (true ? null : tolist(["a"])); (true ? null : tomap({ a = 1 })); tostring(null)`),
};

type Kind = keyof typeof LEAVES;

// A branch that fails still lends its type to a conditional in Terraform, and not here, so none is left to fail.
/** `§S` stands for a string; N a number, I a small integer, B a bool, L strings, M a map of them, X anything. */
const FORMS: Readonly<Record<Kind, readonly string[]>> = {
  S: words(`
    "\${§S}-\${§N}"; "%{ if §B }\${§S}%{ else }n%{ endif }"; "%{ for x in §L }<\${x}>%{ endfor }"; (§B ? try(§S, "") : 7);
    lower(§S); upper(§S); title(§S); trimspace(§S); trim(§S, §S); trimprefix(§S, §S); trimsuffix(§S, §S); chomp(§S);
    strrev(§S); substr(§S, §I, §I); indent(2, §S); replace(§S, §S, §S); replace(§S, "/([a-z])([a-z]*)/", "$2$1");
    join(§S, §L); format("%s/%5s/%-3v", §S, §S, §X); format("%.2f %g %e", §N, §N, §N); format("%03d%q", §I, §S);
    jsonencode(§X); yamlencode(§X); tostring(§N); tostring(§B); coalesce(§S, §S, "z"); lookup(§M, §S, §S);
    element(tolist(§L), §I); try(§M[§S], §L[§I], §S); urlencode(§S); base64encode(§S); md5(§S); basename(§S)`),
  N: words(`
    (§N + §N); (§N - §N); (§N * §N); (§N / 3); (§N / 0.7); (§N % 7); (§N % 1.5); -(§N); abs(§N); min(§N, §N);
    max(§N, §N, §N); sum([§N, §N]); (§B ? §N : §N); tonumber(tostring(§N)); (0 + length(§X)); (0 + floor(§N));
    (0 + ceil(§N))`),
  I: words('length(§L); length(§S); signum(§I); index(concat(tolist(§L), [§S, "a"]), "a")'),
  B: words(`
    (§X == §X); (§S != §S); (§L == §L); (§N < §N); (§N >= §N); (§B && §B); (§B || §B); !(§B); contains(§L, §S);
    startswith(§S, §S); endswith(§S, §S); strcontains(§S, §S); can(§X); alltrue([§B, §B]); anytrue([§B, §B])`),
  L: words(`
    [§S]; [§S, §S, §S]; [§S, §N]; toset(§L); tolist(§L); (§B ? try(§L, []) : try(§L, [])); [for x in §L : upper(x) if §B];
    [for k, v in §M : "\${k}=\${v}"]; split(§S, §S); sort(§L); distinct(§L); compact(§L); reverse(§L); keys(§M);
    values(§M); concat(tolist(§L), [§S]); flatten([§L, §S, [§L]]); setunion(§L, §L); setsubtract(§L, §L);
    setintersection(§L, §L); formatlist("%s:%s", §S, §L); regexall("[a-z]+", §S); slice(tolist(§L), 0, §I);
    coalescelist(tolist(§L), [§S])`),
  M: words(`
    { a = §S, b = §S }; { (§S) = §S }; tomap(§M); merge(§M, §M); (§B ? try(§M, {}) : try(§M, {})); { for x in toset(§L) : x => §S };
    { for k, v in §M : k => v if §B }; zipmap([§S, §S], [§S, §S]); jsondecode(jsonencode(§M))`),
  X: words(`
    §S; §N; §B; §L; §M; [§X, §X]; { a = §X, b = §X }; (§B ? try(§X, null) : try(§X, null)); tolist([§X, §X]); toset([§L, §L]); toset([§M, §M]);
    tomap({ a = §X, b = §X }); setproduct(§L, §L); transpose({ a = §L, b = §L }); chunklist(§L, §I); merge(§M, { c = §X });
    { for x in §L : length(x) => x... }; flatten([§X]); concat([§X], [§X]); coalesce(§X, §X); try(§X.a, §X);
    distinct([§L, §L]); one([§X]); lookup({ a = §X }, §S, §X); yamldecode(yamlencode(§X)); (§X)[*]`),
};

function expressionOf(kind: Kind, depth: number, random: Iterator<number, number>, extra: string | undefined): string {
  const below = (bound: number): number => random.next().value % bound;
  const pick = (choices: readonly string[]): string => choices[below(choices.length)]!;
  if (depth === 0 || below(6) === 0) return extra && kind === "S" && below(3) === 0 ? extra : pick(LEAVES[kind]);
  return pick(FORMS[kind]).replace(/§([A-Z])/g, (_, inner: Kind) =>
    expressionOf(below(40) === 0 ? "X" : inner, depth - 1, random, extra),
  );
}

/** `extra` is one more string, which a third of the strings are. */
export function generateExpressions(seed: number, count: number, extra?: string): string[] {
  const [random] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat(1 << 20))), { seed, numRuns: 1 });
  const kinds: readonly Kind[] = ["S", "N", "B", "L", "M", "X", "X"];
  return Array.from({ length: count }, (_, index) => {
    const kind = kinds[index % kinds.length]!;
    const expression = expressionOf(kind, 3, random!, extra);
    // A saved plan shortens a number that fits a 64-bit float, so all its digits show only in a string.
    return kind === "N" ? `tostring(${expression})` : expression;
  });
}
