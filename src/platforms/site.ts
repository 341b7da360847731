import type { ShapeFilter } from '../compute/catalogue.js';
import type { PriceList } from '../compute/price-list.js';
import { priceListOf } from '../compute/price-options.js';
import { findSeries } from '../compute/series.js';
import { type ReadConf, readConf } from '../spark/conf.js';
import { type SparkVersion, sparkVersion } from '../spark/version.js';
import type { Calculator } from '../yarn/node.js';
import { DATA_FUSION } from './datafusion.js';
import { DATAPROC } from './dataproc.js';
import { findImage, type Image } from './images.js';
import type { Options, Platform } from './options.js';

export const PLATFORM_NAMES: Readonly<Record<Platform, string>> = {
  datafusion: 'Data Fusion',
  dataproc: 'Dataproc',
  yarn: 'YARN',
};

/** All that holds whichever worker is chosen. */
export interface Site {
  options: Options;
  platform: Platform;
  /** Absent on plain YARN. */
  image?: Image;
  spark: SparkVersion;
  conf: ReadConf;
  calculator: Calculator;
  prices: PriceList;
  /** Whether secondary workers are spot VMs. No other node can be. */
  spot: boolean;
}

export function siteOf(options: Options): Site {
  const { platform = 'datafusion' } = options;
  const image = findImage(options.image);
  const spark = sparkVersion(options.spark ?? image.spark);
  const spot = !isProfiled({ platform, options }) && (options.spot ?? options.pricing === 'spot');
  const pricing = options.pricing === 'spot' && !spot ? 'on-demand' : options.pricing;
  const conf = readConf(options.conf ?? {}, spark);
  // YARN schedules GPUs only under the dominant calculator.
  const schedulesGpus = options.executorGpus ?? conf.settings['spark.executor.resource.gpu.amount'];
  const usualCalculator = schedulesGpus ? 'dominant' : platform === 'dataproc' ? image.calculator : 'default';
  return {
    options,
    platform,
    image: platform === 'yarn' ? undefined : image,
    spark,
    conf,
    calculator: options.calculator ?? usualCalculator,
    prices: priceListOf({ region: options.region, pricing, prices: options.prices }),
    spot,
  };
}

/** Whether Data Fusion creates the cluster from a profile, which can ask for less than Dataproc offers. */
export function isProfiled({ platform, options }: Pick<Site, 'platform' | 'options'>): boolean {
  return platform === 'datafusion' && !options.staticCluster;
}

/** The series of this image's architecture that the platform takes. */
export function acceptedSeries(site: Site): string[] {
  const names = isProfiled(site) ? DATA_FUSION.series : DATAPROC.series;
  return names.filter((name) => (findSeries(name).arch === 'arm64') === (site.image?.arm ?? false));
}

/** A Data Fusion profile can only name a custom shape, and never one with extended memory. */
export function shapeFilter(site: Site, series: readonly string[] = acceptedSeries(site)): ShapeFilter {
  const anyShape = !isProfiled(site);
  return { region: site.prices.region, series, predefined: anyShape, custom: true, extended: anyShape };
}
