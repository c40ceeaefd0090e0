// One search: its choices, its canvas, its counters and its caption.

import { button, element, figure, select, slider } from "./dom.js";
import { Trace } from "./trace.js";

const TITLES = {
  astar: "A*", "weighted-astar": "Weighted A*", greedy: "Greedy", ucs: "Dijkstra", bfs: "Breadth-first",
  "ida-star": "IDA*", iddfs: "Iterative deepening", "ara-star": "ARA*", "sma-star": "SMA*", beam: "Beam",
  "bidirectional-astar": "Bidirectional A*", "lpa-star": "LPA*", "d-star-lite": "D* Lite", jps: "Jump points",
  "theta-star": "Theta*", "lazy-theta-star": "Lazy Theta*", "smoothed-astar": "Smoothed A*", "hpa-star": "HPA*",
  "flow-field": "Flow field", ch: "Contraction hierarchy", "bellman-ford": "Bellman-Ford",
  xdp: "XDP", xup: "XUP", "focal-search": "Focal search", dps: "DPS", ees: "EES",
  ibex: "IBEX", "branch-and-bound": "Branch and bound", "pea-star": "PEA*",
  nbs: "NBS", "bae-star": "BAE*",
  "lss-lrta-star": "LSS-LRTA*",
};
const USUAL_WEIGHTS = { "weighted-astar": 2, "ara-star": 3, xdp: 2, xup: 2, "focal-search": 2, dps: 2, ees: 2 };
const TIES = ["h-lifo", "h-fifo", "lifo", "fifo"].map((name) => [name, name]);

export class Panel {
  constructor(app, settings) {
    Object.assign(this, { app, settings, answer: null, trace: null, drawn: {} });
    this.canvas = element("canvas", { role: "img" });
    const zoom = (text, name, act) => button(text, () => (act(app.camera), app.redraw()), { "aria-label": name });
    this.choices = element("div", { className: "choices" });
    this.notes = element("div", { className: "notes" });
    this.caption = element("div", { className: "caption", hidden: true, tabIndex: 0 });
    this.counters = element("dl");
    const frame = element("div", { className: "frame" }, this.canvas, this.notes, app.view.bounds ? element("div", { className: "zoom" },
      zoom("−", "Zoom out", (camera) => camera.zoomAt([camera.x, camera.y], 1 / 1.6)),
      zoom("+", "Zoom in", (camera) => camera.zoomAt([camera.x, camera.y], 1.6)),
      zoom("Fit", "Fit", () => app.fit())) : null);
    this.root = element("section", { className: "panel" }, this.choices, element("div", { className: "body" }, frame, this.caption), this.counters);
    new ResizeObserver(() => app.redraw()).observe(frame);
    if (app.view.bounds) this.listen();
    this.showChoices();
  }

  get title() {
    return TITLES[this.settings.algorithm] ?? this.settings.algorithm;
  }

  get lens() {
    return this.app.camera.lens(this.canvas.clientWidth, this.canvas.clientHeight);
  }

  /** The solution once the trace has ended, and until then the way to the node in hand. */
  get route() {
    if (!this.trace) return [];
    if (this.app.playback.step < this.trace.length) return this.trace.branch();
    return this.answer.cost === null ? [] : this.answer.path;
  }

  showChoices() {
    const { app, settings } = this;
    const search = app.tab.searches[settings.algorithm] ?? {};
    const heuristic = settings.heuristic ?? this.answer?.heuristic ?? app.heuristics[0];
    const key = JSON.stringify([settings.algorithm, heuristic, app.heuristics]);
    if (key === this.choicesKey) return; // so that a slider is not replaced while it is dragged
    this.choicesKey = key;
    const set = (name) => (value) => {
      settings[name] = value;
      if (name === "algorithm") delete settings.weight;
      this.showChoices();
      app.search();
    };
    const focused = this.choices.contains(document.activeElement) && document.activeElement.ariaLabel;
    const names = search.isBlind ? ["none"] : [...new Set([...app.heuristics, heuristic ?? ""])];
    const weight = settings.weight ?? USUAL_WEIGHTS[settings.algorithm] ?? 1;
    const controls = [
      select("Search", Object.keys(app.tab.searches).map((name) => [name, TITLES[name] ?? name]), settings.algorithm, set("algorithm")),
      select("Heuristic", names.map((name) => [name, name]), heuristic, set("heuristic")),
      select("Ties", TIES, settings.tie_break ?? "h-lifo", set("tie_break")),
      slider("Weight", [0, Math.max(5, weight), 0.05], weight, set("weight"), (value) => (search.isWeighted ? figure(value) : "")),
    ];
    [true, !search.isBlind, true, search.isWeighted].forEach((isOn, n) => (controls[n].input.disabled = app.isSaved || !isOn));
    const close = button("✕", () => app.setPanels(app.tab.panels.filter((each) => each !== settings)), { className: "close", "aria-label": "Remove this panel", hidden: app.isSaved || app.tab.panels.length === 1 });
    this.choices.replaceChildren(...controls, close);
    controls.find((each) => each.input.ariaLabel === focused)?.input.focus();
    this.root.ariaLabel = this.title;
  }

  show(answer, optimum) {
    this.answer = answer.error === undefined ? answer : null;
    this.trace = this.answer && new Trace(answer);
    this.drawn.step = null;
    this.caption.hidden = !answer.captions;
    const notes = answer.notes ?? (answer.error ? [answer.error] : []);
    this.notes.replaceChildren(...notes.map((text) => element("p", { className: "note" }, text)));
    const isSolved = this.answer && answer.cost !== null;
    const excess = isSolved && optimum !== null ? (optimum ? answer.cost / optimum - 1 : 0) : null;
    const counters = {
      Cost: isSolved ? figure(answer.cost) : answer.status?.replace("_", " "),
      Excess: excess === null ? null : Math.abs(excess) < 1e-9 ? "none" : `${excess > 0 ? "+" : "−"}${Math.abs(100 * excess).toFixed(1)}%`,
      Expanded: answer.stats && figure(answer.stats.expanded),
      Generated: answer.stats && figure(answer.stats.generated),
      ...(answer.stats?.reopened ? { Reopened: figure(answer.stats.reopened) } : {}),
    };
    this.counters.replaceChildren(...Object.entries(counters).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", { "data-counter": name.toLowerCase() }, value ?? "–"))));
    this.canvas.ariaLabel = `${this.title}: cost ${counters.Cost ?? "unknown"}`;
    this.showChoices();
  }

  draw() {
    const { canvas, app, lens } = this;
    const size = [lens.width, lens.height].map((side) => Math.round(side * devicePixelRatio));
    if (!size[0] || !size[1]) return;
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.trace?.seek(app.playback.step);
    app.view.draw(pen, lens, this);
    const entry = this.answer?.captions?.[this.trace.step];
    if (entry && this.drawn.step !== this.trace.step) this.tell(entry);
    this.drawn.step = this.trace?.step;
  }

  tell({ text, open, more }) {
    const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const rows = [...open, ...(more ? [[`and ${figure(more)} more`, "", "", ""]] : [])];
    this.caption.replaceChildren(element("p", {}, text), element("table", {},
      element("thead", {}, line("th", ["Open, the next first", "g", "h", "f"])),
      element("tbody", {}, ...rows.map((cells) => line("td", cells)))));
  }

  /** A press edits the scene if the view takes it, and otherwise pans. */
  listen() {
    const { canvas, app } = this;
    const at = (event) => [event.offsetX, event.offsetY];
    let drag = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      const held = this.lens.world(at(event));
      const mayEdit = !app.isSaved && event.button === 0 && !event.shiftKey;
      drag = (mayEdit && app.view.press?.(held, this.lens)) || {
        move: ([x, y]) => Object.assign(app.camera, { x: app.camera.x + held[0] - x, y: app.camera.y + held[1] - y }),
      };
      this.pointAt(event, event.pointerType === "touch");
    };
    canvas.onpointermove = (event) => {
      drag?.move?.(this.lens.world(at(event)));
      if (drag) app.redraw();
      this.pointAt(event, !drag);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      drag?.release?.(this.lens.world(at(event)), this.lens);
      drag = null;
      app.redraw();
    };
    canvas.onpointerleave = (event) => this.pointAt(event, false);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      app.camera.zoomAt(this.lens.world(at(event)), Math.exp(-event.deltaY / (event.deltaMode ? 12 : 400)));
      app.redraw();
    }, { passive: false });
  }

  pointAt(event, isWanted) {
    const { trace, app: { view } } = this;
    const tip = document.getElementById("tip");
    const node = isWanted && trace ? view.nodeAt(this.lens.world([event.offsetX, event.offsetY]), this.lens, this) : -1;
    tip.hidden = node < 0;
    if (node < 0) return;
    const known = trace.eventOf(node);
    const lines = [view.name(node, this)];
    if (known >= 0) {
      const [g, h, parent] = [trace.g[known], trace.h[known], trace.parents[known]];
      lines[0] += trace.isClosed(known) ? ", closed" : ", open";
      lines.push(`g = ${figure(g)}, h = ${figure(h)}, f = ${figure(g + h)}`, parent === node ? "no parent" : `parent ${view.name(parent, this)}`);
    }
    tip.replaceChildren(lines.join("\n"));
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
  }
}
