// Sliding puzzles: the solution on the timeline, and the nodes of each f-layer.

import { button, field, figure, hint, row, section } from "./dom.js";
import { stroke, theme, write } from "./paint.js";

export class TileView {
  family = { title: "The four heuristics", names: ["misplaced", "manhattan", "linear-conflict", "pdb"] };

  constructor(app) {
    this.app = app;
  }

  length() {
    return Math.max(0, ...this.app.panels.map((panel) => (panel.answer?.boards.length ?? 0) - 1));
  }

  load() {
    this.isNew = true;
  }

  shown() {
    if (this.isNew) Object.assign(this.app.playback, { position: 0, atEnd: false });
    this.isNew = false;
  }

  tools() {
    const { app } = this;
    const shuffle = (side) => button(`${side} × ${side}`, () => app.make({ preset: "shuffled", side }));
    return [section("Shuffle", row(shuffle(3), shuffle(4))), section("Board",
      field("Type a board", app.scene.start.map((tiles) => tiles.join(" ")).join(" / "), (text) => app.make({ preset: "typed", text })),
      hint("0 is the blank. Press play to watch the solution."))];
  }

  draw(pen, { width, height }, panel) {
    const { start } = this.app.scene;
    const side = Math.min((width - 32) / start[0].length, (0.45 * height) / start.length, 72);
    Object.assign(pen, { fillStyle: theme.card }).fillRect(0, 0, width, height);
    this.drawBoard(pen, [(width - side * start[0].length) / 2, 16], side, panel.answer?.boards);
    if (panel.answer?.layers.length) this.drawLayers(pen, [44, side * start.length + 64, width - 14, height - 38], panel.answer.layers);
  }

  drawBoard(pen, [left, top], side, solution) {
    const { start, goal } = this.app.scene;
    const boards = solution?.length ? solution : [start.flat()];
    const [position, columns] = [Math.min(this.app.playback.position, boards.length - 1), start[0].length];
    const [now, next] = [boards[Math.floor(position)], boards[Math.ceil(position)]];
    const share = (position % 1) ** 2 * (3 - 2 * (position % 1));
    const box = (x, y, wide, tall, colour) => {
      Object.assign(pen, { fillStyle: colour }).beginPath();
      pen.roundRect(x, y, wide, tall, side / 9);
      pen.fill();
    };
    box(left - 3, top - 3, side * columns + 6, side * start.length + 6, theme.line);
    now.forEach((tile, from) => {
      if (!tile) return;
      const to = next.indexOf(tile);
      const between = (part) => side * (part(from) + (part(to) - part(from)) * share);
      const [x, y] = [left + between((cell) => cell % columns), top + between((cell) => Math.floor(cell / columns))];
      const isHome = goal.flat()[from] === tile && from === to;
      box(x + 2, y + 2, side - 4, side - 4, isHome ? theme.accent : theme.card);
      write(pen, `${tile}`, [x + side / 2, y + side / 2 + 1], isHome ? theme.card : theme.ink, { size: 0.4 * side, weight: 600 });
    });
  }

  /** All panels have the same axes, and the counts' is logarithmic. */
  drawLayers(pen, [left, top, right, bottom], layers) {
    const all = this.app.panels.flatMap((panel) => panel.answer?.layers ?? []);
    const [low, high] = [Math.min(...all.map(([f]) => f)), Math.max(...all.map(([f]) => f))];
    const decades = Math.ceil(Math.log10(Math.max(10, ...all.map(([, count]) => count))));
    const slot = (right - left) / (high - low + 1);
    const y = (count) => bottom - ((bottom - top) * (Math.log10(count) + 0.3)) / (decades + 0.3);
    write(pen, "Nodes expanded in each f-layer", [14, top - 22], theme.ink, { weight: 600, align: "left" });
    for (let decade = 0; decade <= decades; decade++) {
      stroke(pen, theme.line, 1, [[left, y(10 ** decade)], [right, y(10 ** decade)]]);
      write(pen, (10 ** decade).toLocaleString("en", { notation: "compact" }), [left - 6, y(10 ** decade)], theme.faint, { size: 11, align: "right" });
    }
    pen.fillStyle = theme.accent;
    for (const [f, count] of layers) pen.fillRect(left + (f - low + 0.1) * slot, y(count), 0.8 * slot, bottom - y(count));
    for (let f = high; f >= low; f -= 2 * Math.ceil(14 / slot)) write(pen, figure(f), [left + (f - low + 0.5) * slot, bottom + 11], theme.faint, { size: 11 });
    write(pen, "f = g + h", [(left + right) / 2, bottom + 27], theme.faint, { size: 11 });
  }
}
