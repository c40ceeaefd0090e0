// A small graph, which can be edited.

import { button, field, figure, hint, row, section, select, toggles } from "./dom.js";
import { arrow, css, disc, route, stroke, theme, write } from "./paint.js";

const MODES = [["move", "Select"], ["node", "+ Node"], ["edge", "+ Edge"]];
const HINTS = {
  move: "Drag a node. Click a node or an edge to change it.",
  node: "Click where the node should be.",
  edge: "Drag from one node to another.",
};
const RADIUS = 11;

/** A node's disc, in the colour of its f. */
export function drawNode(pen, point, radius, node, trace, app) {
  const event = trace?.eventOf(node) ?? -1;
  if (event < 0) return disc(pen, point, radius, theme.card, theme.faint);
  const level = trace.level(event, app.range);
  disc(pen, point, radius, css(app.scales[trace.isClosed(event) ? "closed" : "open"][level]), css(app.scales.closed[level]), 2.5);
}

export class GraphView {
  margin = 50;

  constructor(app) {
    Object.assign(this, { app, mode: "move" });
  }

  load() {
    this.chosen = null;
  }

  point(node) {
    const { x, y } = this.app.scene.nodes[node];
    return [x, y];
  }

  bounds() {
    const [xs, ys] = ["x", "y"].map((axis) => this.app.scene.nodes.map((node) => node[axis]));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  name(node) {
    return this.app.scene.nodes[node]?.name;
  }

  nodeAt([x, y], lens) {
    return this.app.scene.nodes.findLastIndex((node) => Math.hypot(node.x - x, node.y - y) * lens.scale < RADIUS + 5);
  }

  /** An edge's ends on the screen. In a directed graph it keeps to one side, to leave room for its opposite. */
  segment([tail, head], lens) {
    const [a, b] = [tail, head].map((node) => lens.screen(this.point(node)));
    const angle = Math.atan2(b[1] - a[1], b[0] - a[0]);
    const shifted = ([x, y], ahead, aside) => [x + ahead * Math.cos(angle) - aside * Math.sin(angle), y + ahead * Math.sin(angle) + aside * Math.cos(angle)];
    const aside = this.app.scene.directed ? 4 : 0;
    return { angle, from: shifted(a, 0, aside), to: shifted(b, aside && -RADIUS, aside), middle: shifted([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], 0, 3 * aside) };
  }

  edgeAt(point, lens) {
    const [x, y] = lens.screen(point);
    const away = this.app.scene.edges.map((edge) => {
      const { from, to } = this.segment(edge, lens);
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const share = Math.max(0, Math.min(1, ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy)));
      return Math.hypot(from[0] + share * dx - x, from[1] + share * dy - y);
    });
    return Math.min(...away) < 12 ? away.indexOf(Math.min(...away)) : -1;
  }

  changed(chosen = this.chosen) {
    this.chosen = chosen;
    this.app.showTools();
    this.app.search();
  }

  press(point, lens) {
    const { nodes, edges } = this.app.scene;
    const node = this.nodeAt(point, lens);
    const place = ([x, y]) => ({ x: Math.round(x), y: Math.round(y) });
    if (node >= 0 && this.mode === "edge") {
      return {
        move: (to) => (this.sketch = [this.point(node), to]),
        release: (to) => {
          const other = this.nodeAt(to, lens);
          this.sketch = null;
          if (other >= 0 && other !== node) this.join(node, other);
        },
      };
    }
    if (node >= 0) {
      this.changed({ node });
      return { move: (to) => (Object.assign(nodes[node], place(to)), this.app.search()) };
    }
    if (this.mode === "node") {
      const names = [..."ABCDEFHIJKLMNOPQRTUVWXYZ", ...nodes.map((_, n) => `N${n + 1}`)];
      nodes.push({ name: names.find((name) => nodes.every((each) => each.name !== name)), ...place(point), h: null });
      this.changed({ node: nodes.length - 1 });
      return {};
    }
    const edge = this.edgeAt(point, lens);
    this.changed(edges[edge] ? { edge } : null);
    return edges[edge] && {};
  }

  /** A new edge costs as much for its length as the cheapest of the others. */
  join(tail, head) {
    const { edges } = this.app.scene;
    const length = (a, b) => Math.hypot(...this.point(a).map((value, axis) => value - this.point(b)[axis]));
    const rate = Math.min(...edges.map(([a, b, cost]) => cost / length(a, b)).filter((each) => each > 0), edges.length ? Infinity : 0.02);
    edges.push([tail, head, Math.ceil(length(tail, head) * (rate < Infinity ? rate : 0.02))]);
    this.changed({ edge: edges.length - 1 });
  }

  remove(node) {
    const { scene } = this.app;
    const renumbered = (other) => other - (other > node);
    scene.nodes.splice(node, 1);
    scene.edges = scene.edges.filter(([a, b]) => a !== node && b !== node).map(([a, b, cost]) => [renumbered(a), renumbered(b), cost]);
    for (const role of ["starts", "goals"]) scene[role] = scene[role].map(renumbered);
    for (const panel of this.app.panels) panel.show({ error: "" }); // their traces have the old numbers
    this.changed(null);
  }

  tools() {
    const { app, app: { scene } } = this;
    const names = scene.nodes.map((node, n) => [n, node.name]);
    const setGoal = (node) => {
      scene.goals = [Number(node)];
      for (const each of scene.nodes) each.h = null; // they were estimates for the old goal
      for (const panel of app.tab.panels) if (panel.heuristic === "given") panel.heuristic = null;
      this.changed();
    };
    const parts = [...scene.nodes.map((node, n) => [`node ${n}`, node.name]), ...scene.edges.map(([a, b], n) => [`edge ${n}`, `${this.name(a)} – ${this.name(b)}`])];
    return [
      section("Graph",
        row(button("Romania", () => app.make({ preset: "romania" })), button("New", () => app.make({ preset: "new" }))),
        row(...toggles([[false, "Two-way"], [true, "One-way"]], scene.directed, (value) => ((scene.directed = value), this.changed()))),
        row(select("Start", names, scene.starts[0], (node) => ((scene.starts = [Number(node)]), this.changed())), select("Goal", names, scene.goals[0], setGoal))),
      section("Edit",
        row(...toggles(MODES, this.mode, (mode) => ((this.mode = mode), app.showTools()))), hint(HINTS[this.mode]),
        select("Selected", [["", "nothing"], ...parts], Object.entries(this.chosen ?? {}).flat().join(" "), (key) => this.changed(key ? { [key.slice(0, 4)]: Number(key.slice(5)) } : null)),
        ...this.editor(names)),
    ];
  }

  editor(names) {
    const { scene } = this.app;
    const [node, edge] = [scene.nodes[this.chosen?.node], scene.edges[this.chosen?.edge]];
    const number = { type: "number", min: 0, step: "any" };
    if (edge) {
      return [row(field("Cost", edge[2], (text) => ((edge[2] = text === "" ? edge[2] : Number(text)), this.changed()), number),
        button("Delete", () => (scene.edges.splice(this.chosen.edge, 1), this.changed(null))))];
    }
    return node ? [
      row(field("Name", node.name, (text) => ((node.name = text), this.changed())),
        field("Given h", node.h ?? "", (text) => ((node.h = text === "" ? null : Number(text)), this.changed()), number)),
      row(select("Join to", [["", "…"], ...names], "", (other) => other && this.join(this.chosen.node, Number(other))),
        button("Delete", () => this.remove(this.chosen.node), { disabled: [...scene.starts, ...scene.goals].includes(this.chosen.node) })),
    ] : [];
  }

  /** The direction from a node that is furthest from its edges, for its name. */
  freeSide(node) {
    const [x, y] = this.point(node);
    const others = this.app.scene.edges.flatMap(([a, b]) => (a === node ? [b] : b === node ? [a] : []));
    const angles = others.map((other) => Math.atan2(this.point(other)[1] - y, this.point(other)[0] - x));
    const crowding = (angle) => Math.max(0.3, ...angles.map((each) => Math.cos(each - angle)));
    return [-2, 2, 0, 4, -1, -3, 1, 3].map((eighth) => (eighth * Math.PI) / 4).reduce((best, angle) => (crowding(angle) < crowding(best) ? angle : best));
  }

  draw(pen, lens, panel) {
    const { nodes, edges, directed, starts, goals } = this.app.scene;
    const at = (node) => lens.screen(this.point(node));
    const [size, radius] = lens.scale < 0.7 ? [9, 7] : [12, RADIUS];
    Object.assign(pen, { fillStyle: theme.ground }).fillRect(0, 0, lens.width, lens.height);
    const segments = edges.map((edge) => this.segment(edge, lens));
    segments.forEach(({ from, to, angle }, n) => {
      const colour = n === this.chosen?.edge ? theme.accent : theme.road;
      stroke(pen, colour, n === this.chosen?.edge ? 4 : 1.5, [from, to]);
      if (directed) arrow(pen, to, angle, 9, theme.faint);
    });
    if (this.sketch) stroke(pen, theme.accent, 2, this.sketch.map(lens.screen));
    route(pen, panel.route.map(at));
    segments.forEach(({ from, to, middle }, n) => {
      const hasRoom = lens.scale >= 0.7 || Math.hypot(to[0] - from[0], to[1] - from[1]) > 40;
      if (hasRoom) write(pen, figure(edges[n][2]), middle, theme.faint, { size: size - 1, halo: theme.ground });
    });
    nodes.forEach((node, n) => {
      const [x, y] = at(n);
      if (n === this.chosen?.node) disc(pen, [x, y], radius + 4, theme.wash, theme.accent, 2);
      drawNode(pen, [x, y], radius, n, panel.trace, this.app);
      const letter = starts.includes(n) ? "S" : goals.includes(n) ? "G" : "";
      if (letter) disc(pen, [x, y], size / 2 + 1, "#fff", "#fff");
      write(pen, letter, [x, y + 0.5], "#1b2129", { size: size - 1, weight: 700 });
      const angle = this.freeSide(n);
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const align = dx > 0.5 ? "left" : dx < -0.5 ? "right" : "center";
      write(pen, node.name, [x + (radius + 5) * dx, y + (radius + size - 2) * dy], theme.ink, { size, weight: 500, align, halo: theme.ground });
    });
  }
}
