// Plots against time. Those that share a TimeAxis zoom together.

class TimeAxis {
  constructor(whole, events = []) {
    Object.assign(this, { whole: whole[1] > whole[0] ? whole : [whole[0], whole[0] + 1], events, listeners: new Map() });
    this.resetButton = el("button.reset", "Reset zoom", { onclick: () => this.zoom(this.whole) });
    this.zoom(this.whole);
  }

  zoom(range) {
    this.range = range;
    this.resetButton.hidden = range === this.whole;
    for (const [canvas, redraw] of this.listeners) {
      if (canvas.isConnected) redraw();
      else this.listeners.delete(canvas);
    }
  }

  /** The events within a few pixels of `x`. */
  eventsNear(box, x) {
    const upTo = (pixel) => countUpTo(this.events, box.valueAt(pixel), (event) => event.time);
    return this.events.slice(upTo(x - 4), upTo(x + 4)).slice(0, 4);
  }
}

/** A curve's values are in the plot's unit. One that is not a number breaks the line. */
function curvesOf(plot) {
  return plot.series.map((series, index) => ({
    name: series.name,
    color: colorOf(series.color ?? index),
    times: doubles(series.times),
    values: doubles(series.values).map((value) => value * plot.scale),
  }));
}

/** The samples in a range, and one more on each side. */
function visiblePart({ times, values }, [from, to]) {
  const [first, end] = [Math.max(countUpTo(times, from) - 2, 0), countUpTo(times, to) + 1];
  return { times: times.subarray(first, end), values: values.subarray(first, end) };
}

/** A logarithmic axis spans at most 16 decades, and zero lies on its floor. */
function verticalAxis(plot, parts) {
  const values = parts.map((part) => part.values);
  if (!plot.log) return { range: padded(extent(values)), place: (value) => value };
  const [least, most] = extent([...values, [plot.tolerance]].map((list) => list.map(Math.log10)));
  const top = Math.ceil(most + 0.1 + 0.12 * Math.min(most - least, 14));
  const range = [clamp(Math.floor(least - 0.1), top - 16, top - 3), top];
  return { range, ticks: ticks(range, 6, 1), text: (power) => `1e${power}`, place: (value) => Math.max(Math.log10(value), range[0]) };
}

/** Points that are not finite break the line. A point that is alone, or one of few, is drawn as a dot. */
function drawCurve(context, color, points, width = 1.5) {
  let run = [];
  for (const point of [...points, [NaN, NaN]]) {
    if (Number.isFinite(point[1])) {
      run.push(point);
      continue;
    }
    stroke(context, color, run, { width });
    if (run.length === 1 || points.length < 30) run.forEach(([x, y]) => dot(context, color, x, y, 2));
    run = [];
  }
}

function drawMarks(context, box, plot, up, events) {
  for (const x of new Set(events.map((event) => Math.round(box.x(event.time))))) {
    stroke(context, "#aab3c0", [[x, box.top], [x, box.bottom]], { dash: [2, 3] });
  }
  if (!(plot.tolerance > 0)) return;
  const y = box.y(up.place(plot.tolerance));
  context.fillStyle = "#c2302b10";
  context.fillRect(box.left, box.top, box.right - box.left, y - box.top);
  stroke(context, "#c2302b", [[box.left, y], [box.right, y]], { dash: [6, 4] });
  label(context, "#c2302b", `tolerance ${format(plot.tolerance)}`, box.left + 6, y - 8);
}

/** The time of the sample that is nearest to `time`, and each curve that has one then. */
function samplesNear(curves, time) {
  const found = curves.map((curve) => {
    const index = nearestIndex(curve.times, time);
    return { curve, time: curve.times[index], value: curve.values[index] };
  }).filter((sample) => Number.isFinite(sample.value));
  return found.sort((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time));
}

function hoverRows(plot, samples, events) {
  if (samples.length === 0) return [];
  const rows = samples.map(({ curve, time, value }) => [
    [swatch(curve.color), curve.name, time !== samples[0].time && ` at ${format(time, 12)} s`],
    `${format(value, 10)} ${plot.unit}`,
  ]);
  return [["time", `${format(samples[0].time, 12)} s`], ...rows, ...events.map((event) => [event.summary, `${format(event.time)} s`])];
}

function timePlot(plot, axis) {
  const all = curvesOf(plot);
  let curves = all;
  const { card, canvas, show } = chartCard(plot.title, plot.unit, all.length > 1 || plot.named ? all : [], () => {
    curves = all.filter(({ hidden }) => !hidden);
    redraw();
  });
  let box, pointer, dragStart, samples = [];
  const redraw = drawing(canvas, (context, width, height) => {
    const parts = curves.map((curve) => visiblePart(curve, axis.range));
    const up = verticalAxis(plot, parts);
    box = drawAxes(context, width, height, { range: axis.range, title: "time (s)" }, up);
    drawMarks(context, box, plot, up, axis.events);
    parts.forEach(({ times, values }, i) => {
      drawCurve(context, curves[i].color, Array.from(times, (time, k) => [box.x(time), box.y(up.place(values[k]))]));
    });
    for (const { curve, time, value } of samples) dot(context, curve.color, box.x(time), box.y(up.place(value)), 3.5);
    context.fillStyle = "#2563c922";
    if (dragStart !== undefined) context.fillRect(dragStart, box.top, pointer - dragStart, box.bottom - box.top);
  });
  axis.listeners.set(canvas, redraw);

  canvas.onpointermove = canvas.onpointerdown = (event) => {
    pointer = clamp(event.offsetX, box.left, box.right);
    if (event.type === "pointerdown") {
      dragStart = pointer;
      canvas.setPointerCapture(event.pointerId);
    }
    // A curve that has ended, or not begun, has nothing to say here.
    const near = samplesNear(curves, box.valueAt(pointer));
    samples = near.filter(({ time }) => Math.abs(box.x(time) - box.x(near[0].time)) < 6);
    show(event, hoverRows(plot, samples, axis.eventsNear(box, pointer)));
    redraw();
  };
  canvas.onpointerup = () => {
    const range = [dragStart, pointer].map(box.valueAt).sort((a, b) => a - b);
    const isDrag = Math.abs(pointer - dragStart) > 5 && range[1] - range[0] > 1e-10 * Math.abs(range[1]);
    dragStart = undefined;
    if (isDrag) axis.zoom(range);
  };
  canvas.onpointerleave = canvas.onpointercancel = () => {
    [samples, dragStart] = [[], undefined];
    redraw();
  };
  canvas.ondblclick = () => axis.zoom(axis.whole);
  return card;
}

const plotGrid = (plots, axis) => el("div.grid.plots", plots.map((plot) => timePlot(plot, axis)));
