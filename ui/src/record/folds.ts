import type { BatchInfo } from "../bindings";

const LEAST_FOLDED = 3;

type Batch = Pick<BatchInfo, "action" | "author" | "retracted" | "invalid" | "notes">;

/** One that was withdrawn or remarked on always has a line of its own. */
function folds({ action, retracted, invalid, notes }: Batch): boolean {
  return (action === "run" || action === "review") && retracted === null && invalid === null && notes.length === 0;
}

/** The list's lines. Running and reviewing make a batch at every step, so a stretch of either is one line. */
export function folded<B extends Batch>(batches: B[]): [B, ...B[]][] {
  const stretches: [B, ...B[]][] = [];
  for (const batch of batches) {
    const last = stretches.at(-1);
    const isAlike = last?.[0].action === batch.action && last[0].author === batch.author;
    if (isAlike && folds(last[0]) && folds(batch)) last.push(batch);
    else stretches.push([batch]);
  }
  return stretches.flatMap((all) => (all.length >= LEAST_FOLDED ? [all] : all.map((one): [B] => [one])));
}
