// Puts the page together from the data that berth has written into it.

function pageHeader({ title, description, verdict, facts, notes: texts, warnings }) {
  return el("header",
    el("div.row", el("h1", title), verdict && badge(verdict.good, verdict.text)),
    description && el("p.soft", description),
    el("dl.facts", facts.map(([name, value]) => el("div", el("dt", name), el("dd", value)))),
    notes(texts), warningList(warnings));
}

const report = JSON.parse(document.getElementById("data").textContent);
const page = { run: runPage, suite: suitePage, sweep: sweepPage }[report.kind];
document.title = `${report.title} – berth`;
document.body.append(pageHeader(report), el("main", page(report)));
