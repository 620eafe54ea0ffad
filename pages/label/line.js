// On a team's server the desk has routes of its own, which are quicker than a script run.
const REFILL_MS = 4000; // As often as a team's model is refitted.
const FEW_LEFT = 20;

class Line {
  constructor(desk) {
    this.desk = desk;
    this.askedAt = -Infinity;
    this.answered = new Set(); // Text keys that the refill under way may not know of.
  }

  async save(message) {
    const receipt = await this.post("outbox", message);
    if (!receipt) return;
    // Someone else has joined in this browser. The labels wait for their own annotator.
    if (receipt.by !== this.desk.component.data.by) return location.reload();
    this.show({ receipt });
  }

  async refill() {
    const { desk } = this;
    const { project, project_uid, question, by, mode, within, view } = desk.component.data;
    const isUrgent = view !== desk.view || desk.deck.documents.length < FEW_LEFT;
    if (this.busy || performance.now() - this.askedAt < (isUrgent ? POLL_MS / 2 : REFILL_MS)) return;
    [this.busy, this.askedAt] = [true, performance.now()];
    const before = desk.deck.steps.at(-1);
    this.answered = new Set(desk.waiting().map(cardKeyOf));
    const isSettled = !desk.waiting().length;
    const reply = await this.post("refill", { project, project_uid, question, by, mode, within, ...desk.deck.describe() });
    this.busy = false;
    if (!reply || view !== desk.component.data.view) return;
    if (isSettled && before === desk.deck.steps.at(-1)) desk.deck.correctLast(reply.last);
    this.show(reply);
  }

  show(news) {
    const { component, listening } = this.desk;
    const data = { ...component.data, documents: undefined, last: undefined, ...news };
    if (!listening.signal.aborted) this.desk.update({ ...component, data });
  }

  async post(route, message) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(message) };
    try {
      const response = await fetch(`/desk/${route}`, { ...request, signal: AbortSignal.timeout(15000) });
      if (response.status === 403) location.reload(); // The page then says why.
      return response.ok ? await response.json() : null;
    } catch {
      return null; // The outbox counts the silence, and tries again.
    }
  }
}
