import type { Examination } from "./examine.ts";
import type { Trial } from "./fresh.ts";

export interface Finding extends Trial {
  fault: NonNullable<Examination["fault"]>;
  /** Whether the fault needs the games before this one, so that no script reproduces it. */
  needsEarlier?: boolean;
}

/**
 * Drops ever smaller runs of answers, and makes those left alike, while the fault stays. Each
 * attempt takes its length and `overhead` from `budget`.
 */
export async function shrink(
  finding: Finding,
  examine: (trial: Trial) => Examination | Promise<Examination>,
  budget: number,
  overhead = 1,
): Promise<Finding> {
  const attempt = async (candidate: string[]): Promise<boolean> => {
    const { typed, fault } = await examine({ ...finding, typed: candidate });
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
      const alike = typed.slice().fill(typed[Math.max(0, from - 1)], from, from + size);
      if (alike.some((text, i) => text !== typed[i])) await attempt(alike);
      from += size;
    }
  }
  return finding;
}
