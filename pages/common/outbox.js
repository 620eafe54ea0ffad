// Labels wait in the browser's storage until the server says that they are on disk. There is one
// entry an action, so that tabs never overwrite each other, and any tab delivers what it finds.
const PREFIX = "semisup.outbox.";
const RETRY_MS = 1000;
const OWNER = "user"; // Whose the actions are that an earlier version left.
const [ADDED, RECEIVED] = ["semisup-added", "semisup-received"]; // Events between pickers and the courier.

class Outbox {
  // `send(message)` reaches the server, whose answer must come back through `receive`.
  // It holds only the actions of the annotator `by`, whoever else has used this browser.
  constructor(send, onChange, by) {
    this.by = by;
    this.send = send;
    this.onChange = onChange;
    this.own = window.semisupActions ??= new Map(); // This tab's actions, in case the storage is full or forbidden.
    this.elsewhere = new Set(); // Actions for projects that this server doesn't have.
    this.inFlight = null;
    this.sentAt = 0;
    this.lastTime = 0;
    this.unanswered = 0;
  }

  add(action) {
    this.lastTime = Math.max(Date.now(), this.lastTime + 1);
    const entry = { ...action, by: this.by, uid: newUid(), time: this.lastTime };
    this.own.set(entry.uid, entry);
    try {
      localStorage.setItem(PREFIX + entry.uid, JSON.stringify(entry));
    } catch {
      // It is still sent, and counted as unsaved until it has arrived.
    }
    return entry.uid;
  }

  waiting() {
    const entries = new Map(this.own);
    for (const [key, value] of Object.entries(localStorage)) {
      if (key.startsWith(PREFIX)) entries.set(key.slice(PREFIX.length), JSON.parse(value));
    }
    return [...entries.values()]
      .filter((entry) => (entry.by ?? OWNER) === this.by && !this.elsewhere.has(entry.uid))
      .sort((a, b) => a.time - b.time);
  }

  get offline() {
    return this.unanswered >= 3;
  }

  // One message is in flight at a time, since Streamlit merges those that queue up.
  flush(extra = () => ({})) {
    if (this.inFlight) {
      if (performance.now() - this.sentAt < RETRY_MS) return;
      this.unanswered += 1;
      this.onChange();
    }
    this.inFlight = newUid();
    this.sentAt = performance.now();
    this.send({ id: this.inFlight, actions: this.waiting(), ...extra() });
  }

  receive(receipt) {
    for (const uid of receipt.done) {
      this.own.delete(uid);
      localStorage.removeItem(PREFIX + uid);
    }
    for (const uid of receipt.elsewhere) this.elsewhere.add(uid);
    if (receipt.id !== this.lastReceipt) this.unanswered = 0;
    if (receipt.id === this.inFlight) this.inFlight = null;
    this.lastReceipt = receipt.id;
    this.onChange();
  }
}

// `crypto.randomUUID` is missing on plain HTTP beyond localhost.
const newUid = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
