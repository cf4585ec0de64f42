import type { FaultReport } from "./find-fault.ts";
import type { TestCase } from "./isolation.ts";

export interface Finding extends TestCase {
  fault: NonNullable<FaultReport["fault"]>;
  /** Whether the fault appears only after earlier games, so that no script reproduces it. */
  needsEarlier?: boolean;
}

/**
 * Simplifies a finding while it still gives the same kind of fault. Removes ever smaller slices of
 * the answers, or else fills a slice with one repeated answer. Each attempt costs its length plus
 * `overhead`, and shrinking stops when `budget` is spent.
 */
export async function shrink(
  finding: Finding,
  findFault: (testCase: TestCase) => FaultReport | Promise<FaultReport>,
  budget: number,
  overhead = 1,
): Promise<Finding> {
  const attempt = async (candidate: string[]): Promise<boolean> => {
    const { typed, fault } = await findFault({ ...finding, typed: candidate });
    budget -= candidate.length + overhead;
    if (fault?.kind !== finding.fault.kind) return false;
    finding = { ...finding, typed, fault };
    return true;
  };
  await attempt(finding.typed.slice(0, finding.fault.step));
  for (let size = finding.typed.length; size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let from = 0; from < finding.typed.length && budget > 0;) {
      const { typed } = finding;
      if (await attempt(typed.toSpliced(from, size))) continue;
      const uniform = typed.slice().fill(typed[Math.max(0, from - 1)], from, from + size);
      if (uniform.some((text, i) => text !== typed[i])) await attempt(uniform);
      from += size;
    }
  }
  return finding;
}
