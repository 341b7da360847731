import type { XmlElement, XmlError } from '@rgrove/parse-xml';
import { SizerError } from '../../../core/errors.js';
import { append } from '../../../core/lists.js';
import { MAX_DEPTH, tooDeep } from '../../document.js';
import { lineFinder } from '../../lines.js';
import { type Entry, entryOf, Field } from '../field.js';
import { Layer } from '../layer.js';
import type { Part, YarnPart } from '../parts.js';
import { readManagerReply } from './manager.js';
import { setYarnProperties, YARN_KEYS } from './properties.js';

/** From yarn-default.xml. */
const HADOOP_DEFAULTS = { yarnMem: 8192, yarnVcores: 8, maxAllocation: 8192, maxVcores: 4 } as const;
const DETECT_KEY = 'yarn.nodemanager.resource.detect-hardware-capabilities';

/** yarn-site.xml, capacity-scheduler.xml, or a reply of the ResourceManager. */
export async function readXml(text: string, file: string): Promise<Part[]> {
  const root = await parsed(text, file);
  if (!root) return [];
  if (root.name !== 'configuration')
    return readManagerReply(new Field({ [root.name]: plain(root, file) }, file, () => 1));
  const lineAt = lineFinder(text);
  const properties = new Map<string, Entry>();
  for (const property of elementsOf(root)) {
    const [name, value] = ['name', 'value'].map((tag) => elementsOf(property).find((child) => child.name === tag));
    const key = name?.text.trim() ?? '';
    if (key.startsWith('yarn.') && value?.text.trim()) {
      properties.set(key, entryOf(key, value.text, { file, line: lineAt(value.start), key }));
    }
  }
  if (properties.size === 0) return [];
  const layer = new Layer();
  setYarnProperties(layer, properties);
  const part: YarnPart = { kind: 'yarn', source: 'scheduler', place: { file }, layer };
  if ([...properties.keys()].every((key) => key.startsWith('yarn.scheduler.capacity.'))) return [part];
  const fallback = new Layer();
  const detects = properties.get(DETECT_KEY)?.text === 'true';
  for (const [name, value] of Object.entries(HADOOP_DEFAULTS) as [keyof typeof HADOOP_DEFAULTS, number][]) {
    const key = YARN_KEYS[name];
    if (!(detects && name.startsWith('yarn'))) fallback.set(name, { key, text: String(value), place: { file, key } });
  }
  return [{ ...part, source: 'site', fallback }];
}

async function parsed(text: string, file: string): Promise<XmlElement | null> {
  const { parseXml } = await import('./xml.js');
  try {
    // A declaration must come first, but a paste often has blank lines above it, or is only some properties.
    const bare = text.replace(/<\?xml\s[^>]{0,200}>/, (declaration) => declaration.replace(/./g, ' '));
    const whole = /^\s*<property>/.test(bare) ? `<configuration>${bare}</configuration>` : bare;
    return parseXml(whole, { includeOffsets: true, ignoreUndefinedEntities: true }).root;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(file);
    const { message, line } = error as XmlError;
    // The parser's message quotes the input, which may hold a password.
    const cause = /Missing end tag|Unclosed/.test(message) ? 'a tag or comment never closes' : 'its markup is broken';
    throw new SizerError('unreadable-input', `It is not valid XML: ${cause}.`, { where: { file, line } });
  }
}

function elementsOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child): child is XmlElement => child.type === 'element');
}

/** The element as the same reply in JSON would have it. */
function plain(element: XmlElement, file: string, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw tooDeep(file);
  const children = elementsOf(element);
  if (children.length === 0 && !element.attributes['xsi:type']) return element.text;
  const groups = new Map<string, unknown[]>([['type', [element.attributes['xsi:type']]]]);
  for (const child of children) append(groups, child.name, plain(child, file, depth + 1));
  return Object.fromEntries([...groups].map(([name, values]) => [name, values.length > 1 ? values : values[0]]));
}
