// The 3D view with its slider, beside the timeline and the mass tree.

const massText = (mass) => (mass >= 1000 ? mass.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 }) : format(mass, 5));

function eventDetails(event) {
  const details = event.trees.map(({ root, mass }) => `${root} ${massText(mass)} kg`);
  if (event.gap > 1e-9) details.push(`gap ${format(event.gap, 3)} m`);
  if (event.misalignment > 1e-9) details.push(`misalignment ${format((event.misalignment * 180) / Math.PI, 3)}°`);
  return details.join(" · ");
}

/** `onChoice` is given how many events have run. */
function timelineCard(events, onChoice) {
  const MOST_LISTED = 1000;
  const entries = [{ time: 0, summary: "start", trees: [] }, ...events.slice(0, MOST_LISTED)];
  const buttons = entries.map((event, count) => el("button", { onclick: () => onChoice(count) },
    el("span.soft", `${format(event.time)} s`),
    el("span", event.name && `${event.name}: `, event.summary, el("small", eventDetails(event)))));
  const more = events.length > MOST_LISTED && el("p.soft", `${counted(events.length - MOST_LISTED, "more event")} in run.json`);
  const card = el("div.card.timeline", el("h3", "Timeline"), buttons, more);
  const mark = (count) => {
    buttons.forEach((button, i) => { button.ariaCurrent = i === count; });
    if (buttons[count]) card.scrollTop = clamp(card.scrollTop, buttons[count].offsetTop + 60 - card.clientHeight, buttons[count].offsetTop - 40);
  };
  return { card, mark };
}

function massTree(fleet, states) {
  const rows = Fleet.rowsOf(states).map(({ index, depth, own, total }) => {
    const name = el("td", swatch(colorOf(index)), fleet.bodies[index].name);
    name.style.paddingLeft = `${10 * Math.min(depth, 14)}px`;
    return el(depth === 0 ? "tr.top" : "tr", name, [own, total].map((mass) => el("td", massText(mass))));
  });
  return [el("h3", "Mass tree"), table(["body", "own (kg)", "total (kg)"], rows)];
}

function steerByPointer(canvas, camera, redraw) {
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (event.buttons === 0) return;
    camera.yaw += event.movementX / 150;
    camera.pitch = clamp(camera.pitch + event.movementY / 150, -Math.PI / 2, Math.PI / 2);
    redraw();
  };
}

/** Plays the whole run in about 20 seconds. */
function playButton(slider) {
  let timer;
  const toggle = () => {
    timer = timer ? clearInterval(timer) : setInterval(step, Math.max(20000 / slider.max, 50));
    if (timer && slider.value === slider.max) slider.value = 0;
    button.textContent = timer ? "Pause" : "Play";
  };
  const step = () => {
    slider.stepUp(Math.ceil(slider.max / 400));
    slider.oninput();
    if (slider.value === slider.max) toggle();
  };
  const button = el("button", "Play", { onclick: toggle });
  return button;
}

function viewerCard(fleet, slider) {
  const tracked = fleet.bodies.filter(({ times }) => times.length > 0);
  const atStart = fleet.placedAt(0);
  const camera = { yaw: -0.45, pitch: 0.3, zoom: 1, turnsWithBody: true };
  const follow = (index) => {
    camera.body = index;
    camera.lengthwise = lengthwiseTurn(atStart, atStart.find((entry) => entry.index === index));
  };
  follow(atStart[0].index);

  const canvas = el("canvas", { role: "img", ariaLabel: "The bodies in three dimensions" });
  const [clock, position] = [el("output", { id: "clock" }), el("span", { id: "position" })];
  let raster;
  const redraw = drawing(canvas, (context, width, height) => {
    if (raster?.width !== 2 * width || raster.height !== 2 * height) raster = new Raster(2 * width, 2 * height);
    const time = fleet.times[slider.value];
    const placed = fleet.placedAt(time);
    const followed = placed.find(({ index }) => index === camera.body);
    drawScene(context, width, height, raster, placed, followed, camera);
    clock.value = `${format(time, 10)} s`;
    position.textContent = `${followed.body.name} is at ${followed.center.map((value) => format(value, 10)).join(", ")} m.`;
  });
  steerByPointer(canvas, camera, redraw);
  const change = (edit) => (value) => { edit(value); redraw(); };
  const zoom = (text, ariaLabel, factor) => el("button", text, { ariaLabel, onclick: change(() => { camera.zoom *= factor; }) });
  const card = el("div.card.viewer", canvas, el("div.row", playButton(slider), slider, clock),
    el("div.row",
      chooser("Follow", tracked.map(({ name }) => name), tracked.findIndex(({ index }) => index === camera.body), change((i) => follow(tracked[i].index))),
      chooser("View", ["turns with it", "is inertial"], 0, change((i) => { camera.turnsWithBody = i === 0; })),
      el("span.end", zoom("−", "Zoom out", 1 / 1.5), " ", zoom("+", "Zoom in", 1.5))),
    el("p.soft", position, " Drag to turn. Dots are the bodies' centres of mass, the quartered circle is a tree's, and " +
      "diamonds are named points. A body without parts is drawn as the uniform box of its inertia."));
  return { card, redraw };
}

function missionSection(report) {
  const fleet = new Fleet(report.has_scene ? report.bodies : []);
  const slider = el("input", { type: "range", min: 0, max: fleet.times.length - 1, value: 0, ariaLabel: "Time" });
  const viewer = fleet.times.length > 0 && viewerCard(fleet, slider);
  const tree = el("div.card.tree");
  const show = (time, count) => {
    tree.replaceChildren(...massTree(fleet, fleet.statesAt(time, count)));
    timeline.mark(count);
    if (viewer) viewer.redraw();
  };
  const timeline = timelineCard(report.events, (count) => {
    const time = report.events[count - 1]?.time ?? 0;
    const upTo = countUpTo(fleet.times, time);
    slider.value = fleet.times[upTo - 1] === time ? upTo - 1 : upTo;
    show(time, count);
  });
  slider.oninput = () => {
    const time = fleet.times[slider.value] ?? 0;
    show(time, countUpTo(report.events, time, (event) => event.time));
  };
  slider.oninput();
  return section("Mission", null, viewer ? el("div.mission", viewer.card, el("div.side", tree, timeline.card)) : el("div.grid", report.has_scene && tree, timeline.card));
}
