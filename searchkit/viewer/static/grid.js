// Grids: painting them, and drawing a trace on them. Cell (row, column) is the unit square there.

import { base64 } from "./address.js";
import { button, element, field, hint, row, section, select, slider, toggles } from "./dom.js";
import { arrow, channels, css, disc, ends, mixed, pixel, route, stroke, theme } from "./paint.js";

const BRUSHES = [["wall", "Wall"], ["cost", "Cost"], ["erase", "Erase"], ["pan", "Pan"]];
const MOST_CELLS = 2048 * 2048;
const MOST_FILE = 20e6;

export class GridView {
  family = { title: "The four heuristics", names: ["manhattan", "euclidean", "chebyshev", "octile"] };

  constructor(app) {
    Object.assign(this, { app, brush: "wall", cost: 5, density: 0.25, zero: "" });
  }

  load() {
    const { rows, columns, runs } = this.app.scene;
    if (!(rows * columns <= MOST_CELLS)) throw new RangeError("too many cells");
    this.cells = new Float64Array(rows * columns);
    for (let n = 0, at = 0; n < runs.length; at += runs[n + 1], n += 2) this.cells.fill(runs[n] ?? Infinity, at, at + runs[n + 1]);
    Object.assign(this, { isEdited: false, ground: null, brush: rows * columns > 1e5 ? "pan" : this.brush });
  }

  store() {
    if (!this.isEdited) return;
    const runs = (this.app.scene.runs = []);
    this.cells.forEach((cost, n) => (cost === this.cells[n - 1] ? runs[runs.length - 1]++ : runs.push(cost < Infinity ? cost : null, 1)));
    this.isEdited = false;
  }

  bounds() {
    return [0, 0, this.app.scene.columns, this.app.scene.rows];
  }

  tools() {
    const { app } = this;
    const preset = (name, title) => button(title, () => {
      const panels = name === "pocket" ? app.tab.panels.map((each) => ({ ...each, tie_break: "h-fifo" })) : undefined;
      app.make({ preset: name, density: this.density, moves: app.scene.moves }, panels);
    });
    const file = element("input", { type: "file", hidden: true, "aria-label": "Map file" });
    file.onchange = async () => {
      const [chosen] = file.files;
      if (chosen.size > MOST_FILE) return app.say(`${chosen.name} is over the limit of 20 MB`);
      await app.make({ preset: "file", name: chosen.name, contents: await base64(chosen), zero: this.zero });
      file.value = "";
    };
    const end = (title, list) => field(title, list[0].join(", "), (text) => {
      list[0] = text.split(/[\s,;]+/).filter(Boolean).map(Number);
      app.search();
    });
    return [
      section("Map",
        row(preset("empty", "Empty"), preset("pocket", "Pocket"), preset("maze", "Maze"), preset("random", "Random")),
        slider("Density of random walls", [0, 0.5, 0.01], this.density, (value) => (this.density = value), (value) => `${Math.round(100 * value)}%`),
        row(button("Load a file", () => file.click()), select("0 in a file is", [["", "unsaid"], ["wall", "a wall"], ["free", "free"], ["cost", "a cost"]], this.zero, (value) => (this.zero = value))), file,
        row(...toggles([[4, "4 moves"], [8, "8 moves"]], app.scene.moves, (moves) => ((app.scene.moves = moves), app.search())))),
      section("Paint",
        row(...toggles(BRUSHES, this.brush, (brush) => (this.brush = brush))),
        slider("Cost to paint", [2, 9, 1], this.cost, (value) => (this.cost = value)),
        row(end("Start", app.scene.starts), end("Goal", app.scene.goals)),
        hint("Drag S and G. Scroll to zoom, and hold Shift to pan.")),
    ];
  }

  nodeAt([x, y]) {
    const { rows, columns } = this.app.scene;
    return x >= 0 && y >= 0 && x < columns && y < rows ? Math.floor(y) * columns + Math.floor(x) : -1;
  }

  cellOf(node) {
    return [Math.floor(node / this.app.scene.columns), node % this.app.scene.columns];
  }

  name(node) {
    const cost = this.cells[node];
    return `(${this.cellOf(node).join(", ")})${cost === Infinity ? ", a wall" : cost === 1 ? "" : `, cost ${cost}`}`;
  }

  press(point, lens) {
    const { app, cells } = this;
    const all = [...app.scene.starts, ...app.scene.goals];
    const end = all.find(([r, c]) => Math.hypot(c + 0.5 - point[0], r + 0.5 - point[1]) < Math.max(0.5, 12 / lens.scale));
    if (end) {
      const move = (to) => {
        const node = this.nodeAt(to);
        if (!(cells[node] < Infinity) || `${this.cellOf(node)}` === `${end}`) return;
        end.splice(0, 2, ...this.cellOf(node));
        app.search();
      };
      return { move, release: () => app.showTools() };
    }
    if (this.brush === "pan" || this.nodeAt(point) < 0) return null;
    const cost = { wall: Infinity, cost: this.cost, erase: 1 }[this.brush];
    let last = point;
    const move = (to) => {
      const steps = Math.ceil(2 * Math.hypot(to[0] - last[0], to[1] - last[1])) || 1;
      for (let n = 0; n <= steps; n++) {
        const node = this.nodeAt(last.map((from, axis) => from + ((to[axis] - from) * n) / steps));
        if (node < 0 || cells[node] === cost || (cost === Infinity && all.some((each) => `${each}` === `${this.cellOf(node)}`))) continue;
        cells[node] = cost;
        Object.assign(this, { isEdited: true, ground: null });
        app.search();
      }
      last = to;
    };
    move(point);
    return { move };
  }

  /** A pixel for each cell of the bare map. */
  groundPixels() {
    if (this.ground?.scales === this.app.scales) return this.ground;
    const dearest = this.cells.reduce((most, cost) => (cost < Infinity ? Math.max(most, cost) : most), 9);
    const shades = Array.from({ length: 65 }, (_, n) => pixel(mixed(channels(theme.ground), channels(theme.mud), n && 0.25 + n / 86)));
    const [wall, pixels] = [pixel(channels(theme.wall)), new Int32Array(this.cells.length)];
    this.cells.forEach((cost, n) => (pixels[n] = cost === Infinity ? wall : shades[Math.max(0, Math.ceil((64 * (cost - 1)) / (dearest - 1)))]));
    const [closed, open] = [this.app.scales.closed, this.app.scales.open].map((scale) => scale.map(pixel));
    return (this.ground = { pixels, closed, open, scales: this.app.scales });
  }

  /** The panel's image of the map, in which only the cells that have changed are painted again. */
  image({ trace, drawn, answer }) {
    const [ground, { rows, columns }] = [this.groundPixels(), this.app.scene];
    let touched = trace?.takeTouched() ?? null;
    if (drawn.ground !== ground || drawn.trace !== trace) touched = null;
    drawn.image ??= new ImageData(columns, rows);
    drawn.canvas ??= new OffscreenCanvas(columns, rows);
    Object.assign(drawn, { ground, trace });
    const pixels = new Int32Array(drawn.image.data.buffer);
    const paint = (node) => {
      const event = this.cells[node] < Infinity ? trace.eventOf(node) : -1;
      pixels[node] = event < 0 ? ground.pixels[node] : (trace.isClosed(event) ? ground.closed : ground.open)[trace.level(event, this.app.range)];
    };
    if (!touched) pixels.set(ground.pixels);
    if (trace && answer.marks !== "jumps") (touched ?? trace.nodes.subarray(0, trace.cursor)).forEach(paint);
    if (touched?.length !== 0) drawn.canvas.getContext("2d").putImageData(drawn.image, 0, 0);
    return drawn.canvas;
  }

  draw(pen, lens, panel) {
    const { rows, columns, starts, goals } = this.app.scene;
    const centre = ([r, c]) => lens.screen([c + 0.5, r + 0.5]);
    const at = (node) => centre(this.cellOf(node));
    pen.imageSmoothingEnabled = lens.scale < 1;
    pen.drawImage(this.image(panel), lens.x, lens.y, columns * lens.scale, rows * lens.scale);
    if (lens.scale >= 8) this.drawCells(pen, lens, panel, at);
    if (panel.answer?.marks === "jumps") this.drawJumps(pen, lens, panel.trace, at);
    route(pen, panel.route.map(at), Math.max(2, Math.min(lens.scale / 5, 5)));
    if (panel.answer?.marks === "segments") for (const node of panel.route) disc(pen, at(node), 3.5, "#fff", theme.route);
    ends(pen, starts.map(centre), goals.map(centre), Math.max(8, Math.min(0.42 * lens.scale, 14)));
  }

  /** What shows only when cells are large: their borders, the open ones' outlines, and pointers. */
  drawCells(pen, lens, { trace, answer }, at) {
    const { rows, columns } = this.app.scene;
    const [left, top] = lens.world([0, 0]).map((edge) => Math.max(0, Math.floor(edge)));
    const [right, bottom] = lens.world([lens.width, lens.height]).map((edge, axis) => Math.min([columns, rows][axis], Math.ceil(edge)));
    const lines = [];
    for (let r = top; r <= bottom; r++) lines.push([lens.screen([left, r]), lens.screen([right, r])]);
    for (let c = left; c <= right; c++) lines.push([lens.screen([c, top]), lens.screen([c, bottom])]);
    stroke(pen, "#8884", 1, ...lines);
    if (!trace || answer.marks === "jumps") return;
    const size = lens.scale;
    for (let r = top; r < bottom; r++) {
      for (let node = r * columns + left; node < r * columns + right; node++) {
        const event = this.cells[node] < Infinity ? trace.eventOf(node) : -1;
        if (event < 0) continue;
        const [[x, y], parent, level] = [at(node), at(trace.parents[event]), trace.level(event, this.app.range)];
        if (this.cells[node] > 1) disc(pen, [x + size / 4, y + size / 4], size / 7, theme.mud, "#fff", 1);
        if (!trace.isClosed(event)) {
          Object.assign(pen, { strokeStyle: css(this.app.scales.closed[level]), lineWidth: 1.5 }).strokeRect(x - size / 2 + 1.5, y - size / 2 + 1.5, size - 3, size - 3);
        } else if (answer.marks !== "nodes" && trace.parents[event] !== node) {
          const angle = Math.atan2(parent[1] - y, parent[0] - x);
          const [dx, dy, ink] = [0.3 * size * Math.cos(angle), 0.3 * size * Math.sin(angle), level > 150 ? "#1b2129" : "#fff"];
          if (answer.marks === "segments") stroke(pen, "#ffffff30", 1, [[x, y], parent]);
          else stroke(pen, ink, 1, [[x - dx, y - dy], [x + dx, y + dy]]), arrow(pen, [x + dx, y + dy], angle, size / 4, ink);
        }
      }
    }
  }

  drawJumps(pen, lens, trace, at) {
    const events = [];
    for (let event = 0; event < trace.cursor && events.length < 20000; event++) if (trace.eventOf(trace.nodes[event]) === event) events.push(event);
    stroke(pen, theme.faint, 1, ...events.map((event) => [at(trace.nodes[event]), at(trace.parents[event])]));
    for (const event of events) {
      const [level, { closed, open }] = [trace.level(event, this.app.range), this.app.scales];
      disc(pen, at(trace.nodes[event]), Math.max(2.5, Math.min(lens.scale / 3, 9)), css((trace.isClosed(event) ? closed : open)[level]), css(closed[level]));
    }
  }
}
