import { SizerError } from '../../../core/errors.js';
import type { Path } from '../../document.js';
import { lineFinder, literalPattern } from '../../lines.js';
import { readProfile } from '../datafusion/profile.js';
import { Field } from '../field.js';
import type { Part } from '../parts.js';
import { readCluster } from './description.js';
import { readPolicy } from './policy.js';

/** Turns HCL into JSON, as `parse` of @cdktn/hcl2json does. */
export type HclParser = (name: string, text: string) => Promise<unknown>;

const MAX_HCL_MB = 4;

function readResource(type: string | undefined, label: string | undefined, body: Field): Part[] {
  if (type === 'google_dataproc_autoscaling_policy') return [{ ...readPolicy(body), address: `${type}.${label}` }];
  const parts =
    type === 'google_dataproc_cluster' ? [readCluster(body)] : type === 'cdap_profile' ? readProfile(body) : [];
  return parts.map((part) => ({ ...part, name: part.name ?? label }));
}

/** A plan or a state as `terraform show -json` prints it, a state file, or a configuration in JSON. */
export function readTerraform(root: Field): Part[] {
  const shown = root.block('plannedValues', 'values').get('root_module');
  if (shown.exists) return readModule(shown);
  const resources = root.get(root.get('resource').exists ? 'resource' : 'resources');
  if (Array.isArray(resources.value)) return readModule(root);
  return resources.keys.flatMap((type) =>
    resources.get(type).keys.flatMap((label) =>
      resources
        .get(type)
        .get(label)
        .items()
        .flatMap((body) => readResource(type, label, body)),
    ),
  );
}

function readModule(module: Field): Part[] {
  const own = module
    .get('resources')
    .items()
    .filter((resource) => resource.get('mode').text !== 'data')
    .flatMap((resource) => {
      const instances = resource
        .get('instances')
        .items()
        .map((instance) => instance.get('attributes'));
      return [resource.get('values'), ...instances]
        .filter(({ exists }) => exists)
        .flatMap((body) => readResource(resource.get('type').text, resource.get('name').text, body));
    });
  const records = own.map((part) => (part.kind === 'cluster' ? { ...part, recorded: true } : part));
  return [...records, ...module.get('child_modules').items().flatMap(readModule)];
}

export async function readHcl(text: string, file: string, parse?: HclParser): Promise<Part[]> {
  if (!/google_dataproc_(cluster|autoscaling_policy)\b|cdap_profile/.test(text)) return [];
  const fault = (message: string, line?: number): SizerError =>
    new SizerError('unreadable-input', message, { where: { file, line } });
  if (!parse) throw fault('Terraform source cannot be read here. Give the output of terraform show -json.');
  if (text.length > MAX_HCL_MB * 2 ** 20) {
    throw new SizerError('limit-exceeded', `Terraform source may hold at most ${MAX_HCL_MB} MB.`, { where: { file } });
  }
  const value = await parse('main.tf', text).catch((error: unknown) => {
    // The parser's message quotes the input, which may hold a password.
    const line = Number(/main\.tf:(\d+)/.exec(String(error))?.[1]) || undefined;
    throw fault('It is not valid HCL; terraform validate says why.', line);
  });
  const lineAt = lineFinder(text);
  return readTerraform(new Field(value, file, (path) => lineAt(offsetOf(text, path))));
}

/** The parser keeps no places, so each name of the path is sought after the one before it. */
function offsetOf(text: string, [, type, label, , ...inner]: Path): number {
  let offset = Math.max(
    0,
    text.search(new RegExp(`^[ \\t]*resource\\s+"?${literalPattern(type)}"?\\s+"?${literalPattern(label)}["\\s]`, 'm')),
  );
  for (const [index, name] of inner.entries()) {
    if (typeof name === 'number') continue;
    const pattern = new RegExp(`(?<![\\w.:-])${literalPattern(name)}"?[ \\t]*[={:]`, 'g');
    const repeats = Number(inner[index + 1]) || 0;
    pattern.lastIndex = offset;
    for (let passed = 0; passed <= repeats; passed++) offset = pattern.exec(text)?.index ?? offset;
  }
  return offset;
}
