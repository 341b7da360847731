import type { Command } from 'commander';

interface Entry {
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

/** Only the command that runs is loaded. */
export const COMMANDS: Readonly<Record<string, Entry>> = {
  recommend: {
    summary: 'the cheapest workers, or the cheapest whole cluster',
    load: () => import('./commands/recommend.js'),
  },
  check: {
    summary: 'what runs, what is wasted, what will fail, and the fix',
    load: () => import('./commands/check.js'),
  },
  tune: { summary: 'the executors that use all of a machine', load: () => import('./commands/tune.js') },
  table: { summary: 'tables of YARN memory, workers, waste and profiles', load: () => import('./commands/table.js') },
  machines: { summary: 'machine shapes and prices', load: () => import('./commands/machines.js') },
  analyze: { summary: "from a run's event log to a cheaper cluster", load: () => import('./commands/analyze.js') },
  dataflow: { summary: 'pools, GPUs, mistakes and cost on Dataflow', load: () => import('./commands/dataflow.js') },
  explain: { summary: "a finding's cause and cure", load: () => import('./commands/explain.js') },
  prices: { summary: "fetch today's prices", load: () => import('./commands/prices.js') },
  web: { summary: 'the calculator as one HTML file', load: () => import('./commands/web.js') },
};
