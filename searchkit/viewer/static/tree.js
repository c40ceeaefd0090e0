// Any other problem: the search tree, growing to the right. A node stays where it first appeared.

import { drawNode } from "./graph.js";
import { route, stroke, theme, write } from "./paint.js";

const ROW = 24;
const MOST_LETTERS = 36;

export class TreeView {
  margin = 20;

  constructor(app) {
    this.app = app;
  }

  shown() {
    const longest = Math.max(1, ...this.app.panels.flatMap((panel) => panel.answer?.labels.map((text) => text.length) ?? []));
    this.column = 50 + 6.5 * Math.min(longest, MOST_LETTERS);
    for (const panel of this.app.panels) panel.drawn.points = panel.trace ? this.laidOut(panel.trace) : [];
    this.app.fit();
  }

  /** A first child is level with its parent, and each later one takes a new row. */
  laidOut({ nodes, parents }) {
    const [children, stack, points] = [new Map(), [], []];
    nodes.forEach((node, event) => {
      if (children.has(node)) return;
      (children.get(parents[event]) ?? stack).push([node, null]);
      children.set(node, []);
    });
    let rows = 0;
    for (stack.reverse(); stack.length;) {
      const [node, parent] = stack.pop();
      points[node] = [parent === null ? 0 : points[parent][0] + this.column, rows * ROW];
      rows += !children.get(node).length;
      stack.push(...children.get(node).map(([child]) => [child, node]).reverse());
    }
    return points;
  }

  /** Where the whole tree would be too small to read, its top left. */
  bounds() {
    const points = this.app.panels.flatMap((panel) => panel.drawn.points ?? []);
    const most = (axis) => points.reduce((far, point) => Math.max(far, point[axis]), 0);
    const canvas = this.app.panels[0]?.canvas;
    const within = (size, side = 400) => Math.max(side / 1.3, Math.min(size, side / 0.7));
    return [-10, -10, within(most(0) + (this.column ?? 0), canvas?.clientWidth), within(most(1) + 10, canvas?.clientHeight)];
  }

  name(node, panel) {
    return panel.answer.labels[node];
  }

  nodeAt([x, y], lens, panel) {
    return panel.drawn.points.findIndex((point, node) => point && panel.trace.eventOf(node) >= 0 && Math.abs(point[1] - y) < ROW / 2 && x > point[0] - 10 && x < point[0] + this.column - 20);
  }

  draw(pen, lens, panel) {
    const { trace, drawn: { points } } = panel;
    Object.assign(pen, { fillStyle: theme.ground }).fillRect(0, 0, lens.width, lens.height);
    if (!trace) return;
    const at = (node) => lens.screen(points[node]);
    const elbow = (parent, child) => {
      const [a, b] = [at(parent), at(child)];
      return [a, [b[0] - 22 * lens.scale, a[1]], [b[0] - 22 * lens.scale, b[1]], b];
    };
    const shown = points.flatMap((_, node) => (trace.eventOf(node) < 0 ? [] : [[node, trace.parents[trace.eventOf(node)]]]));
    stroke(pen, theme.road, 1.2, ...shown.filter(([node, parent]) => node !== parent && points[parent]).map(([node, parent]) => elbow(parent, node)));
    const path = panel.route.filter((node) => points[node]);
    if (this.app.playback.step < trace.length) path.reverse();
    route(pen, path.slice(1).flatMap((node, n) => elbow(path[n], node)), 2.5);
    for (const [node] of shown) {
      const [x, y] = at(node);
      if (y < -ROW || y > lens.height + ROW) continue;
      const text = this.name(node, panel);
      drawNode(pen, [x, y], Math.max(2, 7 * lens.scale), node, trace, this.app);
      if (lens.scale < 0.5) continue;
      const label = text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text;
      pen.font = `${12 * lens.scale}px system-ui, sans-serif`;
      Object.assign(pen, { fillStyle: theme.ground }).fillRect(x + 9 * lens.scale, y - 7 * lens.scale, pen.measureText(label).width + 6 * lens.scale, 14 * lens.scale);
      write(pen, label, [x + 12 * lens.scale, y], theme.ink, { size: 12 * lens.scale, align: "left" });
    }
  }
}
