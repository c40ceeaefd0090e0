// One view of the world for all panels: the point in the middle, and the zoom over what fits.

export class Camera {
  constructor() {
    this.fit([0, 0, 1, 1]);
  }

  fit(bounds, margin = 10) {
    Object.assign(this, { bounds, margin, zoom: 1, x: (bounds[0] + bounds[2]) / 2, y: (bounds[1] + bounds[3]) / 2 });
  }

  /** The mapping for a canvas of this size. */
  lens(width, height) {
    const [left, top, right, bottom] = this.bounds;
    const room = [(width - 2 * this.margin) / (right - left || 1), (height - 2 * this.margin) / (bottom - top || 1)];
    const scale = this.zoom * Math.max(Math.min(...room), 1e-3);
    const [x, y] = [width / 2 - scale * this.x, height / 2 - scale * this.y];
    return {
      width, height, scale, x, y,
      screen: (point) => [x + scale * point[0], y + scale * point[1]],
      world: (point) => [(point[0] - x) / scale, (point[1] - y) / scale],
    };
  }

  zoomAt([x, y], factor) {
    const zoom = Math.max(0.5, Math.min(this.zoom * factor, 2000));
    const share = this.zoom / zoom;
    Object.assign(this, { zoom, x: x + (this.x - x) * share, y: y + (this.y - y) * share });
  }
}
