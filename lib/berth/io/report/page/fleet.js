// The bodies of a run: where each is at a time, and the trees that they make.

class Fleet {
  constructor(bodies) {
    const outlines = bodies.reduce((count, body) => count + body.outlines.length, 0);
    const sectors = outlines > 200 ? 10 : 40;
    this.bodies = bodies.map((body, index) => ({
      ...body,
      index,
      color: colorOf(index),
      times: doubles(body.times ?? ""),
      poses: doubles(body.poses ?? ""),
      faces: body.outlines.flatMap((outline) => facesOf(outline, sectors)),
    }));
    this.times = this.bodies.reduce((longest, { times }) => (times.length > longest.length ? times : longest), []);
  }

  /** Each body's parent and own mass at a time, once at most `events` events have run. */
  statesAt(time, events = Infinity) {
    return this.bodies.map(({ states }) => {
      const count = Math.min(countUpTo(states, time, (state) => state.time), countUpTo(states, events, (state) => state.events));
      return states[Math.max(count - 1, 0)];
    });
  }

  /** Tree by tree, each body before its children, with its depth, its root and the total mass below it. */
  static rowsOf(states) {
    const children = states.map(() => []);
    states.forEach(({ parent }, index) => children[parent]?.push(index));
    const rows = [];
    const visit = (index, depth, root) => {
      const row = { index, depth, root, own: states[index].mass };
      rows.push(row);
      row.total = children[index].reduce((sum, child) => sum + visit(child, depth + 1, root), row.own);
      return row.total;
    };
    states.forEach(({ parent }, index) => parent < 0 && visit(index, 0, index));
    return rows;
  }

  /** Those that have a trajectory, in the inertial frame. `structure` is the pose of the structure frame. */
  placedAt(time) {
    const states = this.statesAt(time);
    return Fleet.rowsOf(states).flatMap((row) => {
      const [body, state] = [this.bodies[row.index], states[row.index]];
      if (body.times.length === 0) return [];
      const at = Math.max(countUpTo(body.times, time) - 1, 0);
      const pose = [...body.poses.subarray(7 * at, 7 * at + 7)];
      const [center, attitude] = [pose.slice(0, 3), pose.slice(3)];
      const orientation = compose(attitude, inverse(body.axes));
      const structure = { position: subtract(center, rotate(orientation, state.center)), orientation };
      const faces = body.faces.length > 0 || !state.box ? body.faces : facesOf(state.box, 0);
      return [{ ...row, body, center, attitude, structure, faces }];
    });
  }

  /** The centre of mass of each tree whose bodies are all among `placed`. */
  static treeCenters(placed) {
    return placed.filter(({ depth }) => depth === 0).flatMap((top) => {
      const members = placed.filter(({ root }) => root === top.root);
      const mass = members.reduce((sum, { own }) => sum + own, 0);
      const shift = (sum, { own, center }) => add(sum, scaled(own / mass, subtract(center, top.center)));
      return mass > 0 && mass > top.total * (1 - 1e-9) ? [{ ...top, center: members.reduce(shift, top.center) }] : [];
    });
  }
}
