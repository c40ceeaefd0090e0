// The page: its tabs and panels, and its requests. All searching is done by the library.

import { recall, remember } from "./address.js";
import { Camera } from "./camera.js";
import { button, element, figure, section, toggles } from "./dom.js";
import { GraphView } from "./graph.js";
import { GridView } from "./grid.js";
import { gradient, readTheme, scales } from "./paint.js";
import { Panel } from "./panel.js";
import { PlaneView } from "./plane.js";
import { Playback } from "./playback.js";
import { RoadView } from "./roads.js";
import { TileView } from "./tiles.js";
import { TreeView } from "./tree.js";

const VIEWS = { grid: GridView, graph: GraphView, roads: RoadView, tiles: TileView, tree: TreeView, plane: PlaneView };
const MOST_PANELS = 4;
const PATIENCE = 300; // milliseconds for which a search may finish before a newer one cancels it
const part = (id) => document.getElementById(id);

async function ask(name, request) {
  const post = request && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  try {
    return await (await fetch(name, post)).json();
  } catch {
    return { error: "The viewer's server does not answer. Is “searchkit view” still running?" };
  }
}

class App {
  constructor(opening, saved) {
    Object.assign(this, { tabs: opening.tabs, saved, isSaved: Boolean(saved), page: `${Math.random()}`, serial: 0, answered: 0, panels: [] });
    this.camera = new Camera();
    this.playback = new Playback(part("playback"), () => this.redraw());
    const retheme = () => {
      readTheme();
      this.scales = scales();
      this.redraw();
    };
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);
    retheme();
  }

  get tab() {
    return this.tabs[this.kind];
  }

  get scene() {
    return this.tab.scene;
  }

  open(kind) {
    Object.assign(this, { kind, heuristics: [], range: [0, 0] });
    this.view = new VIEWS[kind](this);
    const tabs = Object.entries(this.tabs).map(([key, tab]) => [key, tab.title]);
    part("tabs").replaceChildren(...toggles(tabs, kind, (key) => this.open(key)));
    part("panels").className = `${kind} ${this.view.bounds ? "zooms" : ""}`;
    this.setScene(this.scene);
  }

  setScene(scene, panels = this.tab.panels) {
    this.tab.scene = scene;
    this.view.load?.();
    this.fit();
    this.playback.jump(Infinity);
    this.setPanels(panels);
  }

  setPanels(settings) {
    this.tab.panels = settings;
    this.panels = settings.map((each) => new Panel(this, each));
    part("panels").replaceChildren(...this.panels.map((panel) => panel.root));
    part("panels").dataset.count = settings.length;
    this.showTools();
    this.search();
  }

  showTools() {
    if (this.isSaved) return;
    const { panels } = this.tab;
    const like = (algorithm, heuristic) => ({ algorithm, heuristic, tie_break: panels[0].tie_break });
    const focused = document.activeElement.closest("#tools *") && (document.activeElement.ariaLabel ?? document.activeElement.textContent);
    part("tools").replaceChildren(section("Compare",
      button("Dijkstra, greedy and A*", () => this.setPanels(["ucs", "greedy", "astar"].map((name) => like(name)))),
      this.view.family ? button(this.view.family.title, () => this.setPanels(this.view.family.names.map((name) => like("astar", name)))) : null,
      button("Add a panel", () => this.setPanels([...panels, like("astar")]), { disabled: panels.length >= MOST_PANELS })),
    ...(this.view.tools?.() ?? []));
    [...part("tools").querySelectorAll("button, input, select")].find((each) => (each.ariaLabel ?? each.textContent) === focused)?.focus();
  }

  fit() {
    if (this.view.bounds) this.camera.fit(this.view.bounds(), this.view.margin);
  }

  async make(order, panels) {
    const kind = this.kind;
    const scene = await ask("make", { view: kind, order: { seed: Math.floor(Math.random() * 2 ** 31), ...order } });
    this.say(scene.error);
    if (!scene.error && kind === this.kind) this.setScene(scene, panels);
  }

  /** Ask for the traces of what is shown now. Changes that come fast are sent together. */
  search() {
    this.redraw();
    part("panels").ariaBusy = this.isWanted = true;
    clearTimeout(this.timer);
    const wait = this.answered < this.serial ? this.asked + PATIENCE - performance.now() : 0;
    this.timer = setTimeout(() => this.send(), wait);
  }

  async send() {
    const [serial, panels] = [++this.serial, this.panels];
    Object.assign(this, { isWanted: false, asked: performance.now() });
    this.view.store?.();
    const state = { view: this.kind, scene: this.scene, panels: this.tab.panels };
    const slow = setTimeout(() => part("status").replaceChildren("Searching…"), PATIENCE);
    const answer = this.saved ?? await ask("search", { ...state, page: this.page, serial });
    clearTimeout(slow);
    if (answer.isOutdated || serial < this.answered) return;
    this.answered = serial;
    if (panels === this.panels) this.show(answer);
    if (serial < this.serial) return;
    if (this.isWanted) return this.search();
    if (!this.isSaved) await remember(state);
    if (this.isWanted || serial < this.serial) return;
    part("status").replaceChildren(this.isSaved ? "A saved replay" : "");
    part("panels").ariaBusy = false;
  }

  show(answer) {
    this.say(answer.error);
    this.heuristics = answer.heuristics ?? this.heuristics;
    this.panels.forEach((panel, n) => panel.show(answer.panels?.[n] ?? { error: "" }, answer.optimum));
    const traces = this.panels.map((panel) => panel.trace).filter(Boolean);
    this.range = [Math.min(...traces.map((each) => each.low)), Math.max(...traces.map((each) => each.high))];
    this.view.shown?.();
    this.playback.resize(this.view.length?.() ?? Math.max(0, ...traces.map((each) => each.length)));
    this.showLegend();
  }

  showLegend() {
    const key = (className, ...texts) => element("span", {}, element("i", { className }), ...texts);
    const scale = element("i", { className: "scale" });
    scale.style.background = gradient;
    const [low, high] = this.range.map(figure);
    part("legend").replaceChildren(...(this.view.bounds && this.range[0] <= this.range[1] ? [
      element("span", {}, element("b", {}, "f = g + h"), low, scale, high), key("closed", "closed"), key("open", "open"), key("route", "path"),
    ] : []));
  }

  say(message) {
    Object.assign(part("message"), { hidden: !message, textContent: message ?? "" });
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      for (const panel of this.panels) panel.draw();
    });
  }

  async restore(first) {
    const before = structuredClone(this.tabs);
    try {
      const { view, scene, panels } = location.hash && !this.isSaved ? await recall() : { view: first, ...this.tabs[first] };
      Object.assign(this.tabs[view], { scene, panels: panels.slice(0, MOST_PANELS) });
      this.open(view);
    } catch {
      this.tabs = before;
      this.open(first);
      part("panels").before(element("p", { className: "note", role: "alert" }, "This address is damaged, or is for another input."));
    }
  }
}

const saved = JSON.parse(part("saved")?.textContent ?? "null");
const opening = saved?.opening ?? await ask("opening");
const app = new App(opening, saved?.answer);
addEventListener("hashchange", () => app.restore(opening.first));
await app.restore(opening.first);
