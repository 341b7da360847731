import { times } from '../../core/numbers.js';
import type { Options } from '../../platforms/options.js';
import type { Judging } from '../../sizing/check.js';
import type { Report } from '../../sizing/report.js';
import type { SharedSubject } from './combine.js';
import { isBuiltIn } from './datafusion/built-in.js';
import type { Lack } from './gaps.js';
import { type ModelReport, reportFor } from './partial-report.js';

/** Evaluates each distinct set of options once. In its reports, a finding's place holds the name of its option. */
export class ReportCache {
  private readonly byText = new Map<string, ModelReport>();
  private readonly byLikeness = new Map<Options, ModelReport>();

  constructor(private readonly judging?: Judging) {}

  reportOn({ options, lacks, like }: SharedSubject): ModelReport {
    const { hours } = options;
    // Hours only multiply the price, unless sizer is to make a policy from them.
    if (options.autoscale || options.policy === 'own') return this.shared(options, lacks, hours);
    const report = (like && this.byLikeness.get(like)) ?? this.shared(options, lacks);
    if (like) this.byLikeness.set(like, report);
    if (!hours || !report.cluster) return report;
    return { ...report, cluster: { ...report.cluster, usdTotal: times(report.cluster.usdPerHour, hours), hours } };
  }

  private shared(options: Options, lacks?: Lack, hours?: number): ModelReport {
    const { name, origins = {}, prices, hours: _, ...sizes } = options;
    const isAssumed = isBuiltIn(origins.machine?.file ?? '');
    const key = JSON.stringify([lacks, isAssumed, sizes, hours, Object.keys(origins).join()]);
    const known = this.byText.get(key);
    if (known) return known;
    const named = Object.fromEntries(Object.keys(origins).map((option) => [option, { file: option }]));
    const fresh = reportFor({ ...sizes, hours, prices, origins: named }, lacks, this.judging);
    const report = isAssumed && fresh.worker ? withDefaultSources(fresh) : fresh;
    this.byText.set(key, report);
    return report;
  }
}

/** A built-in profile is read as a file, but is Data Fusion's default. */
function withDefaultSources(report: Report): Report {
  const workers = report.sources.workers === 'file' ? 'default' : report.sources.workers;
  return { ...report, sources: { ...report.sources, machine: 'default', workers } };
}
