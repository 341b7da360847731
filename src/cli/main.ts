import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { SizerError } from '../core/errors.js';
import { COMMANDS } from './command-list.js';
import { withExamples } from './help.js';
import { complain, print, remark } from './streams.js';

/** Commander quotes an unknown `--key=VALUE` or `-kVALUE` whole, and the value may be a secret. */
function withoutValue(message: string): string {
  return message.replace(/(unknown option '(?:--[^=']*|-.)).*'/s, "$1'");
}

async function run(args: string[]): Promise<void> {
  const program = new Command('sizer')
    .description('Says which Spark executors will run, what is wasted, and which machine is cheapest.')
    .version(manifest.version)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: print,
      writeErr: remark,
      outputError: (text) => complain(withoutValue(text.replace(/^error: /, '').trim())),
    });
  withExamples(program, [
    'sizer recommend --executor-mem 4096',
    'sizer recommend --executor-mem 8g --splits 100 --emit profile',
    'sizer check pipeline.json profile.json',
    'sizer tune --platform dataproc --machine n2-standard-16',
  ]);
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary);
    if (name === args[args[0] === 'help' ? 1 : 0]) (await load()).define(command);
  }
  await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
}

function fail(error: unknown): void {
  if (error instanceof SizerError) complain(error.message, error.where);
  else if (!(error instanceof CommanderError)) complain(`Internal error: ${error}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}

/** Left alone, Node waits for V8 to optimise code that will never run again. Only a Windows terminal may have text queued. */
function leave(): void {
  if (process.platform !== 'win32') process.exit();
}

run(process.argv.slice(2)).catch(fail).then(leave);
