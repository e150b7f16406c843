// Paints faces with a depth buffer, so that bodies which pass through one another look right on any machine.

class Raster {
  constructor(width, height) {
    Object.assign(this, { width, height, image: new ImageData(width, height), depths: new Float32Array(width * height) });
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.canvas = el("canvas", { width, height });
  }

  clear() {
    this.pixels.fill(0);
    this.depths.fill(-Infinity);
  }

  /** A flat convex face. Its corners are in pixels, with z towards the viewer, and `color` is "#rrggbb". */
  fill(corners, color) {
    const normal = cross(subtract(corners[2], corners[0]), subtract(corners.at(-1), corners[1]));
    if (!(Math.abs(normal[2]) > 1e-9)) return;
    const light = inner(normal, [-0.3, -0.72, 0.62]) * Math.sign(normal[2]) / norm(normal);
    const channel = (at) => Math.min(255, parseInt(color.slice(at, at + 2), 16) * (0.72 + 0.42 * light) + 34 * Math.max(light, 0) ** 3);
    const paint = 0xff000000 | (channel(5) << 16) | (channel(3) << 8) | channel(1);
    const [slopeX, slopeY] = [-normal[0] / normal[2], -normal[1] / normal[2]];
    const [top, bottom] = extent([corners.map((corner) => corner[1])]);
    for (let y = Math.max(Math.ceil(top), 0); y < Math.min(bottom, this.height); ++y) {
      const [left, right] = Raster.span(corners, y);
      const depthAtZero = corners[0][2] + slopeY * (y - corners[0][1]) - slopeX * corners[0][0];
      for (let x = Math.max(Math.ceil(left), 0), end = Math.min(right, this.width); x < end; ++x) {
        const at = y * this.width + x;
        const depth = depthAtZero + slopeX * x;
        // Of two faces that lie together, the first stays.
        if (depth <= this.depths[at] + 0.01) continue;
        this.depths[at] = depth;
        this.pixels[at] = paint;
      }
    }
  }

  static span(corners, y) {
    let left = Infinity, right = -Infinity, from = corners.at(-1);
    for (const to of corners) {
      if (from[1] <= y !== to[1] <= y) {
        const x = from[0] + ((y - from[1]) / (to[1] - from[1])) * (to[0] - from[0]);
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      from = to;
    }
    return [left, right];
  }

  drawOn(context, width, height) {
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    context.drawImage(this.canvas, 0, 0, width, height);
  }
}
