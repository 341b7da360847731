import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PriceFile } from '../compute/price-list.js';
import { SizerError } from '../core/errors.js';
import type { Subject } from '../formats/read/combine.js';
import type { InputFile } from '../formats/read/file-text.js';
import { type Fields, filled, OPENING, omit } from './fields.js';
import { problemOf, type Reading, read, type Taken, take } from './reading.js';
import type { FieldState } from './use-fields.js';

/** A browser holds them all in memory. */
const MAX_MB = 256;

/** The files given so far, which live in memory only, and what came of them. */
interface Loaded extends Reading {
  files: InputFile[];
  chosen?: Subject;
  taken?: Taken;
}

export interface FileState {
  loaded?: Loaded;
  addFiles(files: File[]): void;
  addText(text: string): void;
  remove(name: string): void;
  choose(subject: Subject): void;
  clear(): void;
}

const NOTHING: Loaded = { files: [], subjects: [], problems: [], refused: [], overview: [] };

export function useFiles(state: FieldState, prices?: PriceFile): FileState {
  const [loaded, setLoaded] = useState<Loaded>();
  // Reading takes time, in which the user may type or drop again: jobs queue, and each starts from the newest state.
  const now = useRef({ state, loaded });
  now.current = { state, loaded };
  const queue = useRef(Promise.resolve());
  const pastes = useRef(0);
  const clear = (): void => setLoaded(undefined);
  useLayoutEffect(() => {
    addEventListener('hashchange', clear);
    return () => removeEventListener('hashchange', clear);
  }, []);

  /** What the user set, as against the opening example or a file. */
  function typed(): Fields {
    const { state, loaded } = now.current;
    const given = state.fields === OPENING ? OPENING : (loaded?.taken?.fromFiles ?? {});
    return Object.fromEntries(filled(omit(state.fields, ['origins'])).filter(([name, text]) => given[name] !== text));
  }

  function show(next: Loaded, chosen?: Subject): void {
    const taken = chosen && take(chosen, typed());
    const fields = taken?.fields ?? (now.current.loaded?.taken?.fields && typed());
    if (fields) now.current.state.go(fields);
    setLoaded({ ...next, chosen, taken });
  }

  function load(arriving: () => Promise<InputFile[]>, leaving?: string): void {
    const job = async (): Promise<void> => {
      const added = await arriving();
      const gone = [leaving, ...added.map(({ name }) => name)];
      const before = now.current.loaded ?? NOTHING;
      const files = [...before.files.filter(({ name }) => !gone.includes(name)), ...added];
      const reading = await read(files, typed(), prices);
      const isReadable = ({ name }: InputFile): boolean => !reading.refused.includes(name);
      if (added.length > 0 && !added.some(isReadable)) return setLoaded({ ...before, problems: reading.problems });
      const isNew = ({ options: { origins = {} } }: Subject): boolean =>
        Object.values(origins).some(({ file }) => gone.includes(file));
      show({ ...reading, files: files.filter(isReadable) }, reading.subjects.find(isNew) ?? reading.subjects[0]);
    };
    queue.current = queue.current
      .then(job)
      .catch((error) => setLoaded({ ...(now.current.loaded ?? NOTHING), problems: [problemOf(error)] }));
  }

  return {
    loaded,
    addFiles: (files) => load(() => contentsOf(files)),
    addText: (content) => load(async () => [{ name: `pasted text ${++pastes.current}`, content }]),
    remove: (name) => load(async () => [], name),
    choose: (subject) => loaded && show(loaded, subject),
    clear,
  };
}

async function contentsOf(files: File[]): Promise<InputFile[]> {
  if (files.reduce((total, { size }) => total + size, 0) > MAX_MB * 2 ** 20) {
    throw new SizerError('limit-exceeded', `The page takes at most ${MAX_MB} MB of files at once.`);
  }
  return Promise.all(
    files.map(async (file) => {
      const bytes = await file.arrayBuffer().catch(() => {
        const message = 'Cannot read it. If it is a folder, drop the files that are in it.';
        throw new SizerError('unreadable-input', message, { where: { file: file.name } });
      });
      return { name: file.name, content: new Uint8Array(bytes) };
    }),
  );
}
