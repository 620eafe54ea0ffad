// When the desk may speak to the server without spoiling a run of the screen around it.
const POLL_MS = 700;
const MOST_POLLS_HELD = 6;

// Streamlit sends all the changes of one tick together and, if one is the desk's, reruns only the desk.
// A click that shared a tick with a poll would then seem to do nothing, so the desk doesn't wait for the tick.
function atOnce(change) {
  const [later, due] = [window.setTimeout, []];
  window.setTimeout = (call, wait) => (wait === 0 ? due.push(call) : later(call, wait));
  try {
    change();
  } finally {
    window.setTimeout = later;
  }
  for (const send of due) send();
}

class Poller {
  constructor(desk, signal) {
    this.desk = desk;
    this.nHeld = 0;
    // What the desk itself takes can't change a widget, and must not hold up its polls.
    const touch = (event) => (this.touched ||= !event.cancelBubble && !event.composedPath().includes(desk.root));
    for (const type of ["pointerdown", "click", "keydown"]) {
      window.addEventListener(type, touch, { signal, capture: true });
    }
    this.timer = setInterval(() => this.poll(), POLL_MS);
  }

  stop() {
    clearInterval(this.timer);
  }

  // If a poll is waiting when a run of the whole screen ends, Streamlit may drop the desk and rebuild it.
  poll() {
    if (this.touched) return void (this.touched = false); // A widget's change may be unsent: see `atOnce`.
    const isRunning = document.querySelector("[data-test-script-state=running], [data-test-script-state=rerunRequested]");
    if (isRunning && !this.desk.line && !this.desk.waiting().length && this.nHeld++ < MOST_POLLS_HELD) return;
    this.nHeld = 0;
    this.desk.flush();
  }
}
