// The errors of a run against its reference.

function gapRow(gap) {
  const event = gap.nearest_event ? `, near ${gap.nearest_event}` : "";
  const failed = gap.first_crossing !== undefined;
  return el("tr", el("td", gap.quantity),
    el(failed ? "td.bad" : "td", `${format(gap.largest, 2)} ${gap.unit}`),
    el("td", gap.tolerance === undefined ? "none" : `${format(gap.tolerance)} ${gap.unit}`),
    el("td", `${format(gap.largest_at)} s`),
    el("td", failed ? `${format(gap.first_crossing)} s${event}` : "never"));
}

function subjectView(subject, axis) {
  const summary = el("div.card", el("div.row", el("h3", subject.title), badge(subject.passed, subject.passed ? "passed" : "failed")),
    table(["quantity", "largest error", "tolerance", "largest at", "over from"], subject.gaps.map(gapRow)),
    notes(subject.notes));
  return el("div.stack", summary, subject.plots.length > 0 && plotGrid(subject.plots, axis));
}

/** Shows one body at a time, starting with one that failed. */
function comparisonView(subjects, axis) {
  const holder = el("div");
  const show = (index) => holder.replaceChildren(subjectView(subjects[index], axis));
  const first = Math.max(subjects.findIndex(({ passed }) => !passed), 0);
  if (subjects.length > 0) show(first);
  const names = subjects.map(({ name, passed }) => (passed ? name : `${name} (failed)`));
  return { holder, control: subjects.length > 1 && chooser("Show", names, first, show) };
}
