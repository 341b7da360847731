// The package's main file is UMD, which cannot be bundled.
import { stripComments } from 'jsonc-parser/lib/esm/main.js';
import { SizerError } from '../../core/errors.js';
import type { Document } from '../document.js';
import { readJson } from '../json.js';
import { readAssignments } from './assignments.js';
import { readScript } from './commands.js';
import { readArguments } from './datafusion/arguments.js';
import { readPipeline } from './datafusion/pipeline.js';
import { readProfile } from './datafusion/profile.js';
import type { Header } from './dataproc/description.js';
import { type HclParser, readHcl } from './dataproc/terraform.js';
import { entryOf, Field, standIn } from './field.js';
import { FOR_DATAFLOW, type InputFile, textOf, unreadable } from './file-text.js';
import type { Part } from './parts.js';
import { readProperties } from './properties.js';
import { readResource } from './resources.js';
import { readLog } from './spark/log.js';
import { readXml } from './yarn/site.js';

const MAX_SETTINGS_MB = 16;
const MAX_PASTE = 2 ** 20;
export const JSON_START = /^\s*(?:\/\/[^\n]*\n\s*|\/\*[^*]*\*\/\s*){0,50}(?:\{(?![%#{])|\[\s*[{"\]])/;
const XML_START = /^\s*<(?:\?xml|!--|!DOCTYPE|configuration|property|nodes|clusterMetrics|scheduler)/;
const YAML_START = /^(?:---|(?:- )?['"]?\w+['"]?:(?:\s|$))/;
const YAML_KEY = String.raw`(?:- | {2})?(?:config|clusterName|clusters|basicAlgorithm|quotas|virtualClusterConfig):[ \t]*(?:$|[^\s=])`;
const HCL_BLOCK = /^[ \t]*resource[ \t]+"?\w+"?[ \t]+"?[\w-]+"?[ \t]*\{/m;
const PROGRAM = /spark\d?-(?:submit|shell|sql)|pyspark|SparkSubmit|gcloud/;
const PROPERTY =
  /^[ \t]*(?:# ?)?(?:spark[.:]|system\.(?:profile|resources|spark)\.|task\.[\w*]+\.system\.)[\w.:-]+(?:[ \t]*[=:]|[ \t]+\S+[ \t]*(?:$|[ \t]#))/m;
/** The command that printed a reply, and the fences of a chat or a ticket, are often pasted with it. */
const PASTED_COMMAND =
  /^\s{0,200}[^\n#{[]{0,200}\b(?:gcloud [^\n]{0,60} (?:describe|list|export)|curl|cat|terraform show)\b(?:.*\\\n){0,20}.*/;
const NEXT_PROMPT = /\n[^\n]{0,200}[$%>❯][ \n]{0,20}$/;
const FENCE = /^```\w*$/gm;
const DATAFLOW =
  /DataflowRunner|dataflow (?:flex-template|jobs|yaml) run|"?JOB_TYPE_|beam:(?:transform|env)|^(?:pipeline|transforms):/m;

/** What a file describes, told by its content. A file of no known kind gives nothing. */
export async function readParts(input: InputFile, parseHcl?: HclParser): Promise<Part[]> {
  const { name: file } = input;
  const whole = textOf(input);
  if (/^\s*\{\s*"Event"\s*:/.test(whole)) throw unreadable(file, 'It is a Spark event log: use sizer analyze.');
  const text = JSON_START.test(whole) ? whole : unframed(whole);
  const parts = JSON_START.test(text)
    ? readJsonText(text, file, text === whole ? () => textOf(input) : undefined)
    : await readText(text, whole, file, parseHcl);
  if (isUnclaimed(parts) && DATAFLOW.test(text)) throw unreadable(file, FOR_DATAFLOW);
  return parts;
}

/** Whether no reader is sure of the file. */
function isUnclaimed(parts: Part[]): boolean {
  return parts.every((part) => part.kind === 'arguments' && part.macrosOnly);
}

/** A pasted reply without what stood around it, on the lines that it had. */
function unframed(paste: string): string {
  const text = paste.replace(FENCE, '');
  if (!PASTED_COMMAND.test(text)) return text;
  return text.replace(PASTED_COMMAND, (command) => command.replace(/./g, '')).replace(NEXT_PROMPT, '');
}

/** Comments are rare, so they are blanked only where the text fails as it is. */
function readCommentedJson(text: string, file: string, again?: () => string): Document {
  try {
    return readJson(text, file, again);
  } catch {
    return readJson(stripComments(text, ' '), file);
  }
}

/** Cloud Logging exports a log as JSON, whole or line by line. */
function readJsonText(text: string, file: string, again?: () => string): Part[] {
  const asLog = (): Part[] =>
    readLog(
      text.replace(/\\(?:u00[23][0-9a-f]|[nt])/gi, (code) => JSON.parse(`"${code.toLowerCase()}"`).replace('\n', ' ')),
      file,
    );
  let document: Document;
  try {
    document = readCommentedJson(text, file, again);
  } catch (error) {
    const parts = asLog();
    if (parts.length === 0) throw error;
    return parts;
  }
  const parts = readDocument(new Field(document.value, file, document.lineOf));
  const log = isUnclaimed(parts) ? asLog() : [];
  return log.length > 0 ? log : parts;
}

async function readText(text: string, whole: string, file: string, parseHcl?: HclParser): Promise<Part[]> {
  if (XML_START.test(text)) return readXml(limited(text, file), file);
  if (HCL_BLOCK.test(text)) return readHcl(text, file, parseHcl);
  const [, indent = '', firstLine = ''] = /^([^\S\n]{0,100})([^\s#].{0,200})/m.exec(text) ?? [];
  const isYaml = YAML_START.test(firstLine) && new RegExp(`^${indent}${YAML_KEY}`, 'm').test(text);
  if (isYaml) return readYamlText(text, whole, file);
  return readLines(whole, file);
}

/** Logs, commands and settings, which a paste may mix; or a spreadsheet. */
async function readLines(text: string, file: string): Promise<Part[]> {
  const log = readLog(text, file);
  const commands = PROGRAM.test(text) ? readScript(text, file, log.length > 0) : [];
  const hasSettings =
    log.length > 0 ? text.length < MAX_PASTE && /^spark\.[\w.]+[ =]/m.test(text) : PROPERTY.test(text);
  if (commands.length === 0 && hasSettings) {
    return [...log, ...(await readProperties(limited(text, file), file))];
  }
  if (log.length + commands.length > 0) return [...log, ...commands];
  const mayBeTable = /pipeline|name/i.test(text.slice(0, 4096));
  return mayBeTable ? readAssignments(limited(text, file), file) : [];
}

function limited(text: string, file: string): string {
  if (text.length <= MAX_SETTINGS_MB * 2 ** 20) return text;
  const message = `It holds no known error, and settings may hold at most ${MAX_SETTINGS_MB} MB.`;
  throw new SizerError('limit-exceeded', message, { where: { file } });
}

/** A file for import has no name or region, so they come from the gcloud command in its first line. */
async function readYamlText(text: string, whole: string, file: string): Promise<Part[]> {
  const command = /^\s*[^\n]{0,200}?gcloud [^\n]{0,400}/.exec(whole.slice(0, 2000))?.[0] ?? '';
  const word = (key: string, pattern: RegExp): Header['name'] => {
    const found = pattern.exec(command)?.[1];
    return found ? entryOf(key, found, { file, line: 1, key }) : undefined;
  };
  const header = {
    name: word('name', / (?:import|export) ([\w][\w-]*)/),
    region: word('--region', /--region[= ]([\w-]+)/),
  };
  const documents = (await import('../yaml.js')).readYaml(text, file);
  return documents.flatMap(({ value, lineOf }) => readDocument(new Field(value, file, lineOf), header));
}

function readDocument(root: Field, header: Header = {}): Part[] {
  const list = Array.isArray(root.value)
    ? root
    : ['clusters', 'policies'].map((key) => root.get(key)).find(({ exists }) => exists);
  if (list) return list.items().flatMap((item) => readDocument(item).filter((part) => part.kind !== 'arguments'));
  const pipeline = readPipeline(root);
  if (pipeline) return [pipeline];
  if (root.get('provisioner').exists) return readProfile(root);
  const { keys } = root;
  if (keys.length > 0 && keys.every((key) => typeof root.get(key).value !== 'object')) {
    const entries = keys.map((key) => root.get(key).entry() ?? standIn(key, root.get(key).place(key)));
    return [readArguments(entries, root.file)];
  }
  return readResource(root, header);
}
