import type { Path } from './document.js';

interface Node {
  line: number;
  isMap?: boolean;
  children?: Map<string, Node>;
  /** In a map, the key that waits for its value. */
  keyed?: Node;
}

/** The line of each key and item of a text's values, built from its tokens in their order. */
export class LineTree {
  private readonly top: Node = { line: 1, children: new Map() };
  private readonly open = [this.top];

  /** `scan` gives the tree some more tokens, and at the end of the text closes what is open. */
  constructor(private readonly scan: (tree: LineTree) => void) {}

  /** A scalar, or the start of a map or a list. Only a key's text counts. */
  add(line: number, text: string, opens?: 'map' | 'list'): void {
    const holder = this.open.at(-1) ?? this.top;
    const { children, isMap, keyed } = holder;
    const node = keyed ?? { line };
    if (!keyed) children?.set(isMap ? text : String(children.size), node);
    holder.keyed = isMap && !keyed ? node : undefined;
    if (opens) this.open.push(Object.assign(node, { isMap: opens === 'map', children: new Map() }));
  }

  close(): void {
    this.open.pop();
  }

  /** Scans only as far as it must. The path starts with the index of a value at the top. */
  lineOf(path: Path): number {
    let node = this.top;
    for (const key of path.map(String)) {
      while (!node.children?.has(key) && (node === this.open.at(-1)?.keyed || this.open.includes(node)))
        this.scan(this);
      const child = node.children?.get(key);
      if (!child) break;
      node = child;
    }
    return node.line;
  }
}
