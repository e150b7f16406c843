// The frame of a chart: its ranges, ticks and labels, and its tooltip.

const SOFT = "#5b6675";

/** With a margin. A value that is steady to a billionth is drawn flat, and not as magnified rounding. */
function padded([least, most], steady = 1e-9) {
  const size = Math.max(Math.abs(least), Math.abs(most));
  const margin = most - least > steady * size ? (most - least) * 0.06 : size * 0.05 || 1;
  return [least - margin, most + margin];
}

function ticks([least, most], count, smallestStep = 0) {
  const rough = (most - least) / count;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(smallestStep, decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10));
  const first = Math.ceil(least / step);
  return Array.from({ length: clamp(Math.floor(most / step) - first + 1, 0, 50) }, (_, i) => (first + i) * step);
}

/**
 * Draws the grid, and gives the box inside it with the maps from values to pixels. Each axis has a `range`, and may
 * have `ticks`, a `text` for a tick and a `title`.
 */
function drawAxes(context, width, height, across, up) {
  const textOf = (axis) => axis.text ?? ((value) => format(value, 12));
  const upTicks = up.ticks ?? ticks(up.range, height / 38);
  const left = Math.max(40, ...upTicks.map((value) => context.measureText(textOf(up)(value)).width + 10));
  const box = { left, right: width - 12, top: 8, bottom: height - (across.title ? 34 : 20) };
  const line = ([least, most], from, to) => (value) => from + ((value - least) / (most - least)) * (to - from);
  box.x = line(across.range, box.left, box.right);
  box.y = line(up.range, box.bottom, box.top);
  box.valueAt = line([box.left, box.right], ...across.range);
  for (const value of upTicks) {
    stroke(context, "#e9ecf1", [[box.left, box.y(value)], [box.right, box.y(value)]]);
    label(context, SOFT, textOf(up)(value), box.left - 6, box.y(value), "right");
  }
  for (const value of across.ticks ?? ticks(across.range, width / 75)) {
    stroke(context, "#f1f3f6", [[box.x(value), box.top], [box.x(value), box.bottom]]);
    label(context, SOFT, textOf(across)(value), box.x(value), box.bottom + 11, "center");
  }
  stroke(context, "#b9c1cc", [[box.left, box.top], [box.left, box.bottom], [box.right, box.bottom]]);
  if (across.title) label(context, SOFT, across.title, (box.left + box.right) / 2, box.bottom + 26, "center");
  context.beginPath();
  context.rect(box.left, box.top - 4, box.right - box.left + 4, box.bottom - box.top + 8);
  context.clip();
  return box;
}

/** Choosing a key sets or clears its curve's `hidden`. */
function legendKey(curve, onToggle) {
  const key = el("button", swatch(curve.color), curve.name, { ariaPressed: true, title: "Show or hide" });
  key.onclick = () => {
    curve.hidden = !curve.hidden;
    key.ariaPressed = !curve.hidden;
    onToggle();
  };
  return key;
}

/** A card with a title, a legend and a canvas. `show` puts rows of [name, value] in a tooltip beside a pointer event. */
function chartCard(title, unit, curves = [], onToggle = undefined) {
  const canvas = el("canvas", { role: "img", ariaLabel: title });
  const tip = el("div.tip", { hidden: true });
  const keys = el("div.row.legend", curves.map((curve) => legendKey(curve, onToggle)));
  const card = el("div.card.chart", el("h3", title, unit && el("span", ` (${unit})`)), keys, canvas, tip);
  canvas.addEventListener("pointerleave", () => { tip.hidden = true; });
  const show = (event, rows) => {
    tip.hidden = rows.length === 0;
    tip.replaceChildren(...rows.map(([name, value]) => el("div", el("span", name), el("b", value))));
    const x = canvas.offsetLeft + event.offsetX;
    const onLeft = event.offsetX > canvas.clientWidth / 2;
    Object.assign(tip.style, {
      top: `${canvas.offsetTop + 8}px`,
      left: onLeft ? "" : `${x + 14}px`,
      right: onLeft ? `${card.clientWidth - x + 14}px` : "",
    });
  };
  return { card, canvas, show };
}
