// Builds the page's elements. Text only ever becomes text nodes, so no name can become markup.

/** `spec` is a tag with classes, as in "div.card.wide". A plain object among `contents` sets properties. */
function el(spec, ...contents) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const content of contents.flat(2)) {
    if (content?.constructor === Object) Object.assign(element, content);
    else if (content || content === 0) element.append(content);
  }
  return element;
}

const PALETTE = ["#2f74d8", "#e8772e", "#1f9e74", "#c94f8c", "#8862d0", "#c7a018", "#24a6c4", "#d0473f", "#7a9a2c", "#7d8896"];
const colorOf = (index) => PALETTE[index % PALETTE.length];

function swatch(color) {
  const mark = el("span.swatch");
  mark.style.background = color;
  return mark;
}

const badge = (good, text) => el(good ? "span.badge" : "span.badge.bad", text);
const notes = (texts) => texts.map((text) => el("p.note", text));
const warningList = (texts) => texts.length > 0 && el("details", el("summary", counted(texts.length, "warning")), notes(texts));
const section = (title, controls, ...contents) => el("section", el("div.row", el("h2", title), controls), ...contents);

function table(headings, rows) {
  return el("div.scroll", el("table", el("thead", el("tr", headings.map((text) => el("th", text)))), el("tbody", rows)));
}

function chooser(label, names, chosen, onChoice) {
  const select = el("select", names.map((name) => el("option", name)), { onchange: () => onChoice(select.selectedIndex) });
  select.selectedIndex = chosen;
  return el("label", el("span.soft", `${label} `), select);
}

/** Calls `draw(context, width, height)` at the canvas's size in CSS pixels whenever that changes, or when asked. */
function drawing(canvas, draw) {
  const redraw = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    draw(context, width, height);
  };
  new ResizeObserver(redraw).observe(canvas);
  return redraw;
}

function stroke(context, color, points, { width = 1, dash = [] } = {}) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  context.setLineDash(dash);
  context.stroke();
  context.setLineDash([]);
}

function dot(context, color, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = color;
  context.fill();
}

function label(context, color, text, x, y, textAlign = "left") {
  Object.assign(context, { fillStyle: color, textAlign, textBaseline: "middle" });
  context.fillText(text, x, y);
}
