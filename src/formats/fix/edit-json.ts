// The package's main file is UMD, which cannot be bundled.
import { applyEdits, findNodeAtLocation, modify, type Node, parseTree } from 'jsonc-parser/lib/esm/main.js';
import type { Path } from '../document.js';
import type { Edit } from './edits.js';

/** The JSON with one edit made, and every other byte as it was. Undefined if the edit has no place there. */
export function editJson(json: string, edit: Edit): string | undefined {
  try {
    return edited(json, edit);
  } catch {
    // The library throws where a path meets a value that holds nothing, such as null.
    return undefined;
  } finally {
    parsed = undefined;
  }
}

function edited(json: string, edit: Edit): string | undefined {
  const { entry, into, key, text } = edit;
  if (entry?.path) {
    const { path } = entry;
    const inProfile = path.at(-1) === 'value' && typeof path.at(-2) === 'number';
    if (entry.isPair)
      return atPath(json, path, (doc, inner, node) => set(doc, inner, withPair(String(node?.value), entry.key, edit)));
    // Items are found by name, since a removal moves those after it.
    if (inProfile) return editProfile(json, path.slice(0, -2), entry.key, edit);
    return atPath(json, path, (doc, inner, node) => {
      const name = node?.parent?.children?.[0];
      if (key !== entry.key && name) {
        const renamed = JSON.stringify(String(name.value).replace(entry.key, () => key));
        return doc.slice(0, name.offset) + renamed + doc.slice(name.offset + name.length);
      }
      const isNumber =
        /^\d+$/.test(text ?? '') && (node?.type === 'number' || /^(memoryMB|virtualCores)$/.test(String(inner.at(-1))));
      return set(doc, inner, isNumber ? Number(text) : (text ?? undefined));
    });
  }
  if (!into || !('path' in into)) return undefined;
  if (into.form === 'map') return atPath(json, [...into.path, key], (doc, inner) => set(doc, inner, text));
  if (into.form === 'profile') return editProfile(json, into.path, key, edit);
  const listed = propertyNamed(json, into.path, 'clusterProperties').value;
  return editProfile(json, into.path, 'clusterProperties', {
    key: 'clusterProperties',
    text: withPair(listed, key, edit),
  });
}

/** An edit looks at one text several times. */
let parsed: { json: string; root?: Node } | undefined;

function nodeAt(json: string, path: Path): Node | undefined {
  if (parsed?.json !== json) parsed = { json, root: parseTree(json) };
  return parsed.root && findNodeAtLocation(parsed.root, [...path]);
}

/** An application's detail holds its configuration as text, so a path may lead into a string. */
function atPath(json: string, path: Path, change: (json: string, path: Path, node?: Node) => string): string {
  const outer = path.length > 1 ? nodeAt(json, path.slice(0, 1)) : undefined;
  if (outer?.type !== 'string') return change(json, path, nodeAt(json, path));
  return set(json, path.slice(0, 1), atPath(outer.value, path.slice(1), change));
}

function set(json: string, path: Path, value: unknown): string {
  const indent = /\n([ \t]+)/.exec(json)?.[1];
  const isNew = value !== undefined && !nodeAt(json, path);
  const formattingOptions =
    indent && (isNew || value === undefined)
      ? { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: '\n' }
      : undefined;
  return applyEdits(json, modify(json, [...path], value, { formattingOptions }));
}

function propertyNamed(json: string, list: Path, name: string): { index: number; value: string } {
  const items = nodeAt(json, list)?.children ?? [];
  const index = items.findLastIndex((item) => String(findNodeAtLocation(item, ['name'])?.value).trim() === name);
  return { index, value: items[index] ? String(findNodeAtLocation(items[index], ['value'])?.value ?? '') : '' };
}

function editProfile(json: string, list: Path, name: string, { key, text }: Edit): string {
  const { index } = propertyNamed(json, list, name);
  if (text === null) return index < 0 ? json : set(json, [...list, index], undefined);
  if (index < 0) return set(json, [...list, -1], { name: key, value: text, isEditable: true });
  if (key === name) return set(json, [...list, index, 'value'], text);
  // An empty property of the right name would stand beside the renamed one.
  const twin = propertyNamed(json, list, key);
  const renamed = set(json, [...list, index, 'name'], key);
  return twin.index < 0 ? renamed : set(renamed, [...list, twin.index], undefined);
}

function withPair(listed: string, name: string, { key, text }: Edit): string {
  const pairs = listed.split(';').filter((pair) => pair.trim() !== '');
  const index = pairs.findLastIndex((pair) => pair.split('=')[0]?.trim() === name);
  return pairs.toSpliced(index < 0 ? pairs.length : index, 1, ...(text === null ? [] : [`${key}=${text}`])).join(';');
}
