// What the desk says of the work: the progress, what is saved, and why no document is left.
function drawStatus(desk) {
  const { progress, score, receipt } = desk.component.data;
  const unsaved = desk.outbox.waiting().length + desk.refusals.size;
  const { offline } = desk.outbox;
  desk.part("progress").textContent = progress;
  desk.part("score").textContent = score;
  desk.part("score").classList.toggle("reached", Boolean(desk.component.data.reached));
  desk.part("card").parentElement.classList.toggle("finding", desk.component.data.mode === "find");
  desk.part("saved").textContent = unsaved ? `${unsaved} not yet saved` : "✓ All saved";
  const lost = "Semisup isn't answering. This browser keeps your labels, and saves them when it is back.";
  const problem = offline ? lost : (receipt.problems[0] ?? [...desk.refusals.values()][0]);
  desk.part("saved").classList.toggle("late", Boolean(problem) && unsaved > 0);
  Object.assign(desk.part("problem"), { textContent: problem, hidden: !problem });
  const last = desk.deck.steps.at(-1);
  desk.part("last").textContent = last ? `Last: ${last.outcome} ← ${last.card.text.slice(0, 120)}` : "";
  desk.part("undo").disabled = !last;
  if (!desk.deck.card) desk.part("text").textContent = nothingLeft(desk);
}

function nothingLeft(desk) {
  if (desk.outbox.offline) return "This tab has run out of documents. More come when Semisup is back.";
  if (desk.mode === "finish" && desk.component.data.reached) return "The table is finished. See it on the Results screen, and take it from Export.";
  if (desk.mode === "find") return desk.component.data.reached ? "Nothing is left to read. Your decisions are on the Export screen." : desk.component.data.score;
  if (!desk.deck.filled || desk.waiting().length) return "Fetching documents…";
  if (desk.mode === "disputes") return "There are no disputes to settle.";
  if (desk.component.data.within) return "Nothing that passes the filter is waiting for a label.";
  if (!desk.component.data.may_create) return "Nothing is waiting for your label. What you skipped is under History.";
  if (desk.mode === "checks") return "There are no more checks to answer.";
  return "Nothing is waiting for a label. Skipped and unsure documents are under History, and your results are on the Export screen.";
}
