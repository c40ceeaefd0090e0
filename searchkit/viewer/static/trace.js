// A trace from the library, with a cursor that moves either way at the cost of the events it passes.

const [EXPANDED, OPENED, RESTARTED, BACKWARD] = [0, 1, 4, 8];

export function unpacked(text, Kind) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = letters.charCodeAt(n);
  return new Kind(bytes.buffer);
}

export class Trace {
  constructor(answer) {
    this.kinds = unpacked(answer.kinds, Uint8Array);
    [this.nodes, this.parents] = [answer.nodes, answer.parents].map((text) => unpacked(text, Int32Array));
    [this.g, this.h] = [answer.g, answer.h].map((text) => unpacked(text, Float32Array));
    this.expansions = []; // the event of each step
    this.restarts = [];
    [this.low, this.high] = [Infinity, -Infinity];
    this.latest = new Int32Array(this.nodes.reduce((a, b) => Math.max(a, b), 0) + 1).fill(-1);
    this.earlier = new Int32Array(this.kinds.length); // the same node's event before this one
    this.kinds.forEach((kind, event) => {
      if (kind % BACKWARD === EXPANDED) this.expansions.push(event);
      if (kind === RESTARTED) this.restarts.push(event);
      const f = this.g[event] + this.h[event];
      if (f < Infinity) [this.low, this.high] = [Math.min(this.low, f), Math.max(this.high, f)];
    });
    this.cursor = this.step = 0;
    this.floor = -1; // events up to the latest restart do not show
    this.touched = null; // the nodes that have changed since they were last taken; null is all
  }

  get length() {
    return this.expansions.length;
  }

  seek(step) {
    this.step = Math.min(step, this.length);
    const target = this.expansions[this.step] ?? this.kinds.length;
    if (Math.abs(target - this.cursor) > 20000) this.touched = null;
    for (; this.cursor < target; this.cursor++) {
      const node = this.nodes[this.cursor];
      this.earlier[this.cursor] = this.latest[node];
      this.latest[node] = this.cursor;
      this.touched?.push(node);
    }
    while (this.cursor > target) {
      const node = this.nodes[--this.cursor];
      this.latest[node] = this.earlier[this.cursor];
      this.touched?.push(node);
    }
    const floor = this.restarts.findLast((event) => event < target) ?? -1;
    if (floor !== this.floor) [this.floor, this.touched] = [floor, null];
  }

  takeTouched() {
    const touched = this.touched;
    this.touched = [];
    return touched;
  }

  /** The event that says what a node is now, or -1 if it is neither open nor closed. */
  eventOf(node) {
    const event = this.latest[node] ?? -1;
    return event > this.floor && this.kinds[event] % BACKWARD <= OPENED ? event : -1;
  }

  isClosed(event) {
    return this.kinds[event] % BACKWARD === EXPANDED;
  }

  /** The place of its f on the colour scale. */
  level(event, [low, high]) {
    const share = high > low ? (this.g[event] + this.h[event] - low) / (high - low) : 0.5;
    return Math.max(0, Math.min(255, Math.floor(256 * share)));
  }

  /** The node of the latest step, and its ancestors. */
  branch() {
    const nodes = [];
    let event = this.expansions[this.step - 1] ?? -1;
    while (event >= 0 && nodes.length <= this.cursor) {
      nodes.push(this.nodes[event]);
      event = this.parents[event] === this.nodes[event] ? -1 : this.eventOf(this.parents[event]);
    }
    return nodes;
  }
}
