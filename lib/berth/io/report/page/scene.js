// Draws the bodies at one time, as a camera that follows one of them sees them.

const PALE = "#c9d4e4";

/** From inertial axes to the viewer's: x to the right, y up and z towards the viewer. */
function viewTurn(camera, followed) {
  const tilt = compose(turnAbout([1, 0, 0], camera.pitch - Math.PI / 2), turnAbout([0, 0, 1], camera.yaw));
  return camera.turnsWithBody ? compose(tilt, compose(camera.lengthwise, inverse(followed.structure.orientation))) : tilt;
}

/** The turn that lays the longest side of the followed tree along x. */
function lengthwiseTurn(placed, followed) {
  const corners = inView(placed, followed, inverse(followed.structure.orientation))
    .filter(({ root }) => root === followed.root).flatMap(({ corners: own }) => own);
  const sides = [0, 1, 2].map((i) => extent([corners.map((corner) => corner[i])])).map(([least, most]) => most - least);
  const longest = sides.findIndex((side) => side >= 0.95 * Math.max(...sides));
  return [NO_TURN, turnAbout([0, 0, 1], -Math.PI / 2), turnAbout([0, 1, 0], Math.PI / 2)][longest];
}

/** The bodies in axes turned by `turn`, from the centre of the followed one. */
function inView(placed, followed, turn) {
  const seen = (point) => rotate(turn, subtract(point, followed.center));
  return placed.map((entry) => {
    const structure = { position: seen(entry.structure.position), orientation: compose(turn, entry.structure.orientation) };
    const faces = entry.faces.map((face) => face.map((corner) => transform(structure, corner)));
    const points = entry.body.points.map((point) => ({ ...point, position: transform(structure, point.position) }));
    const center = seen(entry.center);
    return { ...entry, structure, faces, points, center, corners: [center, ...faces.flat(), ...points.map(({ position }) => position)] };
  });
}

/** Fits the followed tree, and its neighbours. One that drifts off is let go of by degrees, so that the view does not jump. */
function fitView(seen, root, width, height, zoom) {
  const radius = extent(seen.filter((entry) => entry.root === root).map(({ corners }) => corners.map(norm)))[1] || 1;
  const corners = seen.flatMap((entry) => {
    const weight = entry.root === root ? 1 : clamp(2 - norm(entry.center) / (4 * radius), 0, 1);
    return entry.corners.map((corner) => scaled(weight, corner));
  });
  const [xs, ys] = [0, 1].map((i) => extent([corners.map((corner) => corner[i])]));
  const side = ([least, most]) => Math.max(most - least, radius / 2);
  const scale = zoom * Math.min((0.8 * width) / side(xs), (0.68 * height) / side(ys));
  const pixelOf = ([x, y, z]) =>
    [width / 2 + scale * (x - (xs[0] + xs[1]) / 2), height / 2 - scale * (y - (ys[0] + ys[1]) / 2), scale * z];
  return { scale, pixelOf, shows: ([x, y]) => x > 0 && x < width && y > 0 && y < height };
}

function drawCenterOfMass(context, [x, y], radius) {
  dot(context, "#fff", x, y, radius + 1);
  context.fillStyle = "#111a28";
  for (const start of [0, Math.PI]) {
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, radius, start, start + Math.PI / 2);
    context.fill();
  }
}

function drawPoint(context, [x, y]) {
  stroke(context, "#ffd75e", [[x - 4, y], [x, y - 4], [x + 4, y], [x, y + 4], [x - 4, y]], { width: 1.5 });
}

/** Names stand above their bodies, each on the lowest line where there is room. */
function drawNames(context, seen, view) {
  const taken = [];
  for (const { body, center, corners } of seen.filter((entry) => view.shows(view.pixelOf(entry.center))).slice(0, 16)) {
    const [x, y] = view.pixelOf(center);
    const half = context.measureText(body.name).width / 2 + 5;
    let top = Math.max(extent([corners.map((corner) => view.pixelOf(corner)[1])])[0] - 16, 44);
    while (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.top - top) < 14)) top -= 14;
    taken.push({ x, top, half });
    stroke(context, "#c9d4e455", [[x, y], [x, top + 8]]);
    label(context, "#fff", body.name, x, top, "center");
  }
}

function drawKeys(context, width, height, view, turn) {
  const length = ticks([0, 130 / view.scale], 3).at(-1);
  const [right, y] = [width - 18, height - 18];
  const left = right - length * view.scale;
  stroke(context, PALE, [[left, y - 4], [left, y], [right, y], [right, y - 4]]);
  label(context, PALE, `${format(length)} m`, (left + right) / 2, y - 11, "center");
  ["X", "Y", "Z"].forEach((name, i) => {
    const [across, up] = rotate(turn, [0, 1, 2].map((k) => Number(k === i)));
    stroke(context, "#7f8fa6", [[42, height - 42], [42 + 22 * across, height - 42 - 22 * up]]);
    label(context, PALE, name, 42 + 30 * across, height - 42 - 30 * up, "center");
  });
}

function drawScene(context, width, height, raster, placed, followed, camera) {
  const turn = viewTurn(camera, followed);
  const seen = inView(placed, followed, turn);
  const view = fitView(seen, followed.root, width, height, camera.zoom);
  raster.clear();
  for (const { faces, body } of seen) {
    for (const face of faces) raster.fill(face.map((corner) => scaled(raster.width / width, view.pixelOf(corner))), body.color);
  }
  raster.drawOn(context, width, height);
  context.font = context.font.replace("11px", "12px");
  drawNames(context, seen, view);
  for (const { center, points, own } of seen) {
    if (own > 0) dot(context, "#fff", ...view.pixelOf(center).slice(0, 2), 2.5);
    for (const point of points) drawPoint(context, view.pixelOf(point.position));
  }
  const trees = Fleet.treeCenters(seen);
  for (const { center } of trees) drawCenterOfMass(context, view.pixelOf(center), 6);
  trees.filter(({ center }) => !view.shows(view.pixelOf(center))).slice(0, 6).forEach(({ body, center }, i) => {
    const distance = norm(center);
    dot(context, body.color, 20, 20 + 18 * i, 4);
    label(context, PALE, `${body.name}: ${distance < 1e4 ? `${format(distance, 3)} m` : `${format(distance / 1e3, 4)} km`} away`, 30, 20 + 18 * i);
  });
  drawKeys(context, width, height, view, turn);
}
