import { times } from '../core/numbers.js';
import { parseOptions } from '../core/options.js';
import { findImage, isCreatable } from '../platforms/images.js';
import { describedMaster } from '../platforms/master.js';
import { type Options as SizingOptions, sizingSchema } from '../platforms/options.js';
import { acceptedSeries, siteOf } from '../platforms/site.js';
import { DISK_GB } from '../platforms/vms.js';
import { briefOf } from '../sizing/brief.js';
import { choose, searchOf } from '../sizing/choose.js';
import { figuresOn } from '../sizing/measure.js';
import { recommendFor } from '../sizing/recommend.js';
import type { Figures } from '../sizing/report.js';
import type { Conf } from '../spark/conf.js';
import type { Plan, PricedPrediction } from './analysis.js';
import { imageOf, LIKELY_SERIES, machineOf, platformOf } from './cluster.js';
import type { PlannedExecutor } from './executor.js';
import type { Forecast, Prediction } from './forecast.js';
import type { Options } from './options.js';
import type { Run } from './run.js';
import { HOUR_MS } from './time.js';

/** Sizes are tried until no untried one could be this much cheaper, or this many have been. */
const SEARCH = { tolerance: 0.01, tries: 16 };

/** The run on the cheapest cluster for the executors asked for, which may hold more. */
interface Size extends Prediction {
  asked: number;
  executors: number;
  usdPerHour: number;
  usd: number;
}

/** Prices the run on the clusters that `recommend` finds. */
export class Planner {
  private readonly wanted: SizingOptions;
  private readonly cheapest = new Map<number, Figures | undefined>();

  constructor(
    run: Run,
    conf: Conf,
    private readonly executor: PlannedExecutor,
    private readonly forecast: Forecast,
    options: Options,
  ) {
    const wanted = briefOf(parseOptions(sizingSchema, { ...siteOptionsOf(run, conf, options), ...executor.options }));
    // The master is the same for every size, so it is found once.
    this.wanted = { ...wanted, masterMachine: describedMaster(siteOf(wanted)).name };
  }

  /** The prediction on the cheapest cluster that has its slots. */
  priced(prediction: Prediction): PricedPrediction {
    return pricedOn(this.cheapestFor(this.executorsFor(prediction.slots)), prediction);
  }

  /**
   * The cluster on which the run costs least within the time limit. Price rises with size and time falls, so no size
   * between two costs less than the smaller one's price for the larger one's time.
   */
  plans(fewestSlots: number, limitMs: number, largerSlots: number[]): Plan[] {
    const fewest = this.executorsFor(fewestSlots);
    const most = Math.max(fewest, this.executorsFor(Math.min(this.forecast.slots, this.forecast.maxSlots)));
    const tried = [fewest, most].flatMap((executors) => this.sizeOf(executors) ?? []);
    const inTime = (sizes: Size[]): Size[] => sizes.filter(({ durationMs }) => durationMs <= limitMs);
    while (tried.length < SEARCH.tries) {
      const bestUsd = Math.min(...inTime(tried).map(({ usd }) => usd));
      const [gap] = gapsOf(tried).sort((a, b) => a.leastUsd - b.leastUsd);
      const size = gap && gap.leastUsd < bestUsd * (1 - SEARCH.tolerance) ? this.sizeOf(gap.middle) : undefined;
      if (!size) break;
      tried.push(size);
    }
    // More slots than the run had must pay even at the slow end of their range.
    const larger = largerSlots
      .flatMap((slots) => (this.executorsFor(slots) > most ? (this.sizeOf(this.executorsFor(slots)) ?? []) : []))
      .map((size) => ({ ...size, usd: (size.usdPerHour * size.highMs) / HOUR_MS }));
    const [best] = inTime([...tried, ...larger]).sort((a, b) => a.usd - b.usd || a.executors - b.executors);
    if (!best) return [];
    const prediction = this.forecast.on(best.slots);
    const { plans } = recommendFor({ ...this.wanted, executors: best.executors }, 1);
    return plans.map((report) => ({ ...report, prediction: pricedOn(report, prediction) }));
  }

  private executorsFor(slots: number): number {
    return Math.ceil(slots / this.executor.slots);
  }

  private sizeOf(asked: number): Size | undefined {
    const { usableExecutors, usdPerHour } = this.cheapestFor(asked)?.cluster ?? {};
    if (!usableExecutors || !usdPerHour) return undefined;
    const on = (count: number): Prediction => this.forecast.on(count * this.executor.slots);
    const executors = on(usableExecutors).durationMs <= on(asked).durationMs ? usableExecutors : asked;
    const prediction = on(executors);
    return { ...prediction, asked, executors, usdPerHour, usd: (usdPerHour * prediction.durationMs) / HOUR_MS };
  }

  /** The first plan of `recommend`, without the findings that take it longest. */
  private cheapestFor(executors: number): Figures | undefined {
    if (!this.cheapest.has(executors)) {
      const [chosen] = choose(searchOf({ ...this.wanted, executors }));
      this.cheapest.set(executors, chosen && figuresOn(chosen));
    }
    return this.cheapest.get(executors);
  }
}

/** Where the plan runs: as the run did, unless the user says otherwise or its image can no longer be had. */
function siteOptionsOf(run: Run, conf: Conf, options: Options): SizingOptions {
  const { machine: _machine, workers: _workers, slots: _slots, deadline: _deadline, ...passed } = options;
  const platform = options.platform ?? platformOf(run);
  const ownImage = imageOf(run);
  const usable = isCreatable(ownImage) && (platform === 'dataproc' || ownImage.dataFusion);
  const image = options.image ?? (usable ? ownImage : findImage()).name;
  // Task times hold only on cores as fast as the run's, so the series stays unless the user frees it.
  const accepted = acceptedSeries(siteOf({ platform, image }));
  const own = [machineOf(run, options)?.series ?? '', ...LIKELY_SERIES[platform]].find((name) =>
    accepted.includes(name),
  );
  const carried = Object.entries(conf).filter(([key]) => !/^spark\.yarn\.(am\.|unmanagedAM)/.test(key));
  return {
    ...passed,
    shuffle: run.totals.shuffleWriteBytes + run.totals.diskBytesSpilled > 0,
    // A log does not show all that a job keeps on disk, so only the user makes the disks smaller.
    disk: options.disk ?? DISK_GB.shuffle,
    platform,
    image,
    series: options.series ?? (own ? [own] : undefined),
    // The replay is of a fixed number of slots.
    conf: { ...Object.fromEntries(carried), 'spark.dynamicAllocation.enabled': 'false' },
  };
}

/** The untried executor counts between the tried ones, with the least that a run could cost there. */
function gapsOf(tried: Size[]): { middle: number; leastUsd: number }[] {
  const sizes = tried.toSorted((a, b) => a.asked - b.asked);
  return sizes.slice(1).flatMap((larger, index) => {
    const smaller = sizes[index] as Size;
    const middle = Math.floor((smaller.executors + larger.asked) / 2);
    return middle > smaller.executors ? { middle, leastUsd: (smaller.usdPerHour * larger.durationMs) / HOUR_MS } : [];
  });
}

export function pricedOn(figures: Figures | undefined, prediction: Prediction): PricedPrediction {
  const usdPerHour = figures?.cluster?.usdPerHour ?? null;
  return {
    ...prediction,
    workers: figures?.cluster?.workers ?? null,
    machine: figures?.worker.machine ?? null,
    usdPerHour,
    usd: times(usdPerHour, prediction.durationMs / HOUR_MS),
  };
}
