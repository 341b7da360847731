import type { Figures, Report, SizingFinding } from './report.js';

export interface Recommendation {
  /** Best first. Empty if nothing fits. */
  plans: Report[];
  /** About the request itself. Each plan has its own too. */
  findings: SizingFinding[];
  /** The cheapest worker that leaves no room for the driver and masters, if it is another. It pays in larger clusters. */
  dense?: { report: Figures; cheaperFromWorkers: number | null };
  /** The worker that Google's guide suggests for this executor. */
  guide?: Figures;
  /** The cluster that the user has. */
  present?: Report;
  /** The present cluster's price less the first plan's: for the whole cluster, and for each usable executor. */
  saving?: { usdPerHour: number | null; usdPerExecutorHour: number | null };
  /** Where the machine was kept: the workers to add to the present cluster. */
  addedWorkers?: number;
  /** With `pendingMem`: the whole containers that it comes to. */
  pendingExecutors?: number;
}

export function compared(present: Report, plan: Report): Pick<Recommendation, 'present' | 'saving'> {
  const less = (field: 'usdPerHour' | 'usdPerExecutorHour'): number | null => {
    const [before, after] = [present.cluster?.[field] ?? null, plan.cluster?.[field] ?? null];
    return before === null || after === null ? null : before - after;
  };
  return { present, saving: { usdPerHour: less('usdPerHour'), usdPerExecutorHour: less('usdPerExecutorHour') } };
}
