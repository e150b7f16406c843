// The page of all the cases that were validated.

const QUANTITIES = ["position", "velocity", "attitude", "rate", "mass"];

function worstCell(subjects, quantity) {
  const gaps = subjects.flatMap(({ gaps: own }) => own.filter((gap) => gap.quantity === quantity));
  if (gaps.length === 0) return el("td.soft", "–");
  const worst = gaps.reduce((a, b) => (b.largest > a.largest ? b : a));
  const share = worst.tolerance > 0 && el("span.soft", ` / ${format(worst.tolerance, 2)}`);
  return el(gaps.some((gap) => gap.first_crossing !== undefined) ? "td.bad" : "td", format(worst.largest, 2), share);
}

function caseDetails({ comparison, notes: texts, warnings, end_time }) {
  const axis = new TimeAxis([0, end_time]);
  const { holder, control } = comparisonView(comparison, axis);
  return el("tr.opened", el("td", { colSpan: QUANTITIES.length + 2 }, el("div.stack", notes(texts), warningList(warnings), control, holder, axis.resetButton)));
}

function caseRow(entry) {
  let details;
  const toggle = () => {
    details = details ? details.remove() : row.insertAdjacentElement("afterend", caseDetails(entry));
    button.ariaExpanded = Boolean(details);
  };
  const button = el("button", entry.name, { onclick: toggle, ariaExpanded: false });
  const row = el("tr", el("td", button), el("td", badge(entry.passed, entry.passed ? "passed" : "failed")),
    QUANTITIES.map((quantity) => worstCell(entry.comparison, quantity)));
  return row;
}

function suitePage(report) {
  const cases = [...report.cases].sort((a, b) => a.passed - b.passed);
  const headings = ["case", "", "position (m)", "velocity (m/s)", "attitude (rad)", "rate (rad/s)", "mass (relative)"];
  const list = table(headings, cases.map(caseRow));
  if (cases.length > 0 && !cases[0].passed) list.querySelector("button").click();
  return [section("Cases", el("span.soft", "Largest error / tolerance. Choose a case for its plots."), el("div.card", list))];
}
