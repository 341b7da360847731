import { builtInExport, isBuiltIn } from '../read/datafusion/built-in.js';
import { JSON_START } from '../read/detect.js';
import { type InputFile, textOf } from '../read/file-text.js';
import { shown } from '../read/layer.js';
import { editJson } from './edit-json.js';
import { editText } from './edit-text.js';
import type { Edit } from './edits.js';

/** One setting's change. It holds nothing else of the file, whose other text may be secret. */
export interface SettingChange {
  /** Absent where no file holds the setting. */
  file?: string;
  line?: number;
  /** `key=value`, absent for a new setting. */
  from?: string;
  /** Absent for a setting to remove. */
  to?: string;
}

export const NEW_PROFILE = 'sized';

/** The files as they are being edited. */
export class Draft {
  readonly changes: SettingChange[] = [];
  /** Why the files cannot hold every change, if they cannot. */
  obstacle?: string;
  private readonly texts = new Map<string, string>();
  private readonly seen = new Set<string>();

  constructor(private readonly originals: InputFile[]) {}

  get isNewProfile(): boolean {
    return [...this.texts.keys()].some(isBuiltIn);
  }

  files(): InputFile[] {
    return this.originals.map((file) => ({ ...file, content: this.texts.get(file.name) ?? file.content }));
  }

  /** With the line ends that each had. A built-in profile cannot be edited, so it becomes a new one. */
  changed(): { name: string; text: string }[] {
    return [...this.texts].map(([name, text]) => {
      const content = this.originals.find((file) => file.name === name)?.content ?? '';
      const hadReturns = typeof content === 'string' ? content.includes('\r\n') : content.includes(13);
      return {
        name: isBuiltIn(name) ? `${NEW_PROFILE}.json` : name,
        text: hadReturns ? text.replaceAll('\n', '\r\n') : text,
      };
    });
  }

  /** Says whether any file changed. */
  apply(edits: Edit[]): boolean {
    let changed = false;
    // New lines go in last, from the bottom up, so that no edit moves another's line.
    const order = ({ entry, place }: Edit): number => (entry ? 0 : Number.MAX_SAFE_INTEGER - (place?.line ?? 0));
    for (const edit of edits.toSorted((a, b) => order(a) - order(b))) {
      const { place, entry, key, text, readOnly } = edit;
      const change: SettingChange = {
        ...(place && { file: place.file }),
        ...(entry && place?.line && !isBuiltIn(place.file) && { line: place.line }),
        ...(entry && { from: `${entry.key}=${safe(entry.text)}` }),
        ...(text !== null && { to: `${key}=${safe(text)}` }),
      };
      const identity = JSON.stringify([change, entry?.path, edit.into, place?.line]);
      if (this.seen.has(identity)) continue;
      this.seen.add(identity);
      // A value that was first repaired and then resized is one change.
      const earlier = this.changes.find(
        ({ file, line, to }) => line && file === change.file && line === change.line && to === change.from,
      );
      if (earlier && change.to) earlier.to = change.to;
      else this.changes.push(change);
      const source = place && !readOnly ? this.textOf(place.file) : undefined;
      // Bytes of another encoding were lost in reading, and would be in writing.
      const isIntact = source && !source.includes('\ufffd');
      const edited = isIntact && (JSON_START.test(source) ? editJson(source, edit) : editText(source, edit));
      if (place && edited) this.texts.set(place.file, edited);
      if (!edited) this.obstacle ??= obstacleTo(edit, Boolean(isIntact));
      changed ||= Boolean(edited);
    }
    return changed;
  }

  private textOf(name: string): string {
    if (this.texts.has(name)) return this.texts.get(name) as string;
    if (isBuiltIn(name)) return `${JSON.stringify(builtInExport(name, NEW_PROFILE), null, 2)}\n`;
    return textOf(this.originals.find((file) => file.name === name) ?? { name, content: '' });
  }
}

function obstacleTo({ place, key, readOnly }: Edit, isIntact: boolean): string {
  if (!place) return `none of the files can take ${key}`;
  if (readOnly) return `${key} is in ${place.file}, which only records a cluster`;
  return isIntact ? `sizer cannot edit ${key} in ${place.file}` : `${place.file} is neither UTF-8 nor UTF-16`;
}

function safe(text: string): string {
  return /^[\w.]{1,60}ResourceCalculator$/.test(text) ? text : shown(text);
}
