import { SizerError } from '../../core/errors.js';
import { type DataflowInput, defined, type Launch, mergeLaunches, type Sdk } from '../../dataflow/launch.js';
import type { Pipeline } from '../../dataflow/pipeline.js';
import type { Document } from '../document.js';
import { readJson } from '../json.js';
import { decodeText } from '../text.js';
import { readLaunchCommands } from './command.js';
import { readErrors } from './errors.js';
import { readJob } from './job.js';
import { readBinaryProto, readJsonProto } from './proto-decode.js';
import { readBeamYaml, readSteps } from './steps.js';
import { at, textAt } from './values.js';

export interface DataflowFile {
  name: string;
  content: string | Uint8Array;
}

const MAX_LAUNCHES = 200;
const JSON_START = /^\s*(?:\{(?![%#{])|\[\s*[{"\]])/;
const TITLE_ABOVE_JSON = /^(?:[^\n{[<]{0,200}\n){1,3}(?=\{\s{0,100}")/;
const YAML_KEY = /^(?:pipeline|transforms|hints|environment|currentState|type):(?:\s|$)/m;
const YAML_START = /^(?:---|\{[%#]|[\w-]+:(?:\s|$))/;
const COMMAND_LINE = /^(?!.*?ERROR: \(gcloud)(?:.*?(?:^|\s)--[A-Za-z]|.*[\\^`]\s{0,100}$)/;

/**
 * Reads launch commands, jobs, pipelines and pasted errors, telling each by its content. The SDK and Beam's version
 * decide how a command is read; where they are not given, a job or a proto may tell them.
 */
export async function readDataflow(
  files: DataflowFile[],
  known: { sdk?: Sdk; beam?: string } = {},
): Promise<DataflowInput> {
  const jobs: Launch[] = [];
  const pipelines: Pipeline[] = [];
  const texts: { name: string; text: string }[] = [];
  for (const { name, content } of files) {
    if (typeof content !== 'string' && isBinary(content)) {
      pipelines.push(readBinaryProto(content, name));
      continue;
    }
    const text = decodeText(content);
    const before = jobs.length + pipelines.length;
    for (const document of await documentsOf(text, name)) {
      const has = (...path: string[]): boolean => at(document.value, ...path) !== undefined;
      if (has('components')) pipelines.push(readJsonProto(document.value, name));
      else if (has('pipeline')) pipelines.push(readBeamYaml(document, name));
      else if (has('transforms') || has('hints')) pipelines.push(readSteps(document, name));
      else if (has('environment', 'workerPools') || textAt(document.value, 'type')?.startsWith('JOB_TYPE_')) {
        jobs.push(readJob(document, name));
      }
    }
    if (jobs.length + pipelines.length === before) texts.push({ name, text });
  }
  const [pipeline, second] = pipelines;
  if (second) {
    throw new SizerError('invalid-option', 'This is a second pipeline; give one at a time.', {
      where: { file: second.file ?? '' },
    });
  }
  const { sdk, beam } = { ...mergeLaunches([pipeline?.launch ?? [], jobs].flat()), ...defined(known) };
  const input: DataflowInput = { launches: [], pipeline, errors: [] };
  for (const { name, text } of texts) {
    const errors = readErrors(text, name);
    // An error's own quotes and brackets are not the shell's.
    const script = errors.length > 0 ? text.replace(/^.*$/gm, (line) => (COMMAND_LINE.test(line) ? line : '')) : text;
    const launches = JSON_START.test(text) ? [] : readLaunchCommands(script, name, { sdk, beam });
    if (errors.length + launches.length === 0) {
      const message = text.trim()
        ? 'It holds no Dataflow launch command, job, pipeline or known error.'
        : 'It is empty.';
      throw new SizerError('unreadable-input', message, { where: { file: name } });
    }
    input.errors = input.errors.concat(errors);
    input.launches = input.launches.concat(launches);
  }
  // One command and one job describe the same launch.
  const all = [...jobs, ...input.launches];
  if (all.length > MAX_LAUNCHES) {
    throw new SizerError('limit-exceeded', `The input holds more than ${MAX_LAUNCHES} launches.`);
  }
  return { ...input, launches: jobs.length === 1 && input.launches.length === 1 ? [mergeLaunches(all)] : all };
}

/** A proto opens with its components' tag, and soon has a byte that no text has. */
function isBinary(bytes: Uint8Array): boolean {
  return bytes[0] === 0x0a && bytes.subarray(0, 1000).some((byte) => byte < 9 || (byte > 13 && byte < 27));
}

async function documentsOf(whole: string, file: string): Promise<Document[]> {
  // What is pasted with a document is blanked, not dropped, so that its lines keep their numbers.
  const text = whole
    .replace(/^```.*/gm, '')
    .replace(/^.{0,200}gcloud .{0,20}dataflow jobs describe.*/, '')
    .replace(TITLE_ABOVE_JSON, (title) => title.replace(/.+/g, ''));
  if (JSON_START.test(text)) return [readJson(text, file)];
  const firstLine = /^[^\S\n]{0,100}([^\s#].{0,200})/m.exec(text)?.[1] ?? '';
  if (!YAML_KEY.test(text) || !YAML_START.test(firstLine)) return [];
  try {
    return (await import('../yaml.js')).readYaml(text, file);
  } catch (error) {
    if (!/\{[%{]/.test(text) || !(error instanceof SizerError)) throw error;
    throw new SizerError('unreadable-input', 'It is a Jinja template. Fill it in first.', { where: error.where });
  }
}
