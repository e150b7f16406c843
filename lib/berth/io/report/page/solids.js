// Vectors, quaternions as [w, x, y, z], and the faces of the shapes that stand for bodies.

const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const scaled = (factor, a) => [factor * a[0], factor * a[1], factor * a[2]];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const inner = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const norm = (a) => Math.hypot(...a);

const NO_TURN = [1, 0, 0, 0];
const inverse = ([w, x, y, z]) => [w, -x, -y, -z];
const turnAbout = (axis, angle) => [Math.cos(angle / 2), ...scaled(Math.sin(angle / 2), axis)];

function compose([w, ...u], [s, ...v]) {
  return [w * s - inner(u, v), ...add(add(scaled(w, v), scaled(s, u)), cross(u, v))];
}

function rotate([w, ...u], vector) {
  const twice = scaled(2, cross(u, vector));
  return add(add(vector, scaled(w, twice)), cross(u, twice));
}

const transform = (pose, point) => add(pose.position, rotate(pose.orientation, point));

/** The faces between loops of equally many points, and the two loops at the ends. */
function loft(loops) {
  const sides = loops.slice(1).flatMap((upper, i) => upper.map((corner, k) => {
    const next = (k + 1) % upper.length;
    return [loops[i][k], loops[i][next], upper[next], corner];
  }));
  return [...sides, loops[0], loops.at(-1)];
}

/** In a box of unit sides about the origin. */
function unitFaces(shape, sectors) {
  const circle = (radius, z) => Array.from({ length: sectors }, (_, k) =>
    [radius * Math.cos((2 * Math.PI * k) / sectors), radius * Math.sin((2 * Math.PI * k) / sectors), z]);
  const ends = [-0.5, 0.5];
  if (shape === "box") return loft(ends.map((z) => [[-0.5, -0.5, z], [0.5, -0.5, z], [0.5, 0.5, z], [-0.5, 0.5, z]]));
  if (shape === "wedge") return loft(ends.map((x) => [[x, -0.5, -0.5], [x, 0.5, -0.5], [x, -0.5, 0.5]]));
  if (shape === "cylinder") return loft(ends.map((z) => circle(0.5, z)));
  if (shape === "cone") return loft([circle(0.5, -0.5), circle(0, 0.5)]);
  const angles = Array.from({ length: sectors / 2 + 1 }, (_, i) => (2 * Math.PI * i) / sectors);
  return loft(angles.map((angle) => circle(Math.sin(angle) / 2, -Math.cos(angle) / 2)));
}

/** In the body's structure frame. A rod or a plate gets a little thickness, so that it shows. */
function facesOf(outline, sectors) {
  const size = outline.size.map((side) => Math.max(side, Math.max(...outline.size) / 150));
  return unitFaces(outline.shape, sectors).map((face) =>
    face.map((corner) => transform(outline, corner.map((value, i) => value * size[i]))));
}
