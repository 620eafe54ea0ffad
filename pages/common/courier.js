// Delivers the outbox from screens that have no labeling desk.
export default function ({ parentElement, data, setStateValue }) {
  const courier = (parentElement.courier ??= start(parentElement, data.by));
  Object.assign(courier, { setStateValue, problem: data.problems[0] });
  if (data.id !== courier.outbox.lastReceipt) {
    const refused = new Map(Object.entries(data.refused));
    courier.outbox.receive(data);
    dispatchEvent(new CustomEvent(RECEIVED, { detail: refused })); // A picker takes out its own.
    courier.refused = new Map([...courier.refused, ...refused]);
    // A restarted server is sent the last message again, and must not reconsider a refusal.
    if (Object.keys(data.refused).length) courier.outbox.flush();
  }
  return () => {
    clearInterval(courier.timer);
    courier.listening.abort();
    delete parentElement.courier;
  };
}

function start(parent, by) {
  const line = parent.appendChild(document.createElement("small"));
  const courier = { refused: new Map(), listening: new AbortController() };
  const { signal } = courier.listening;
  const show = () => {
    const n = courier.outbox.waiting().length;
    const [reason] = courier.refused.values();
    const refused = reason ? `Labels that were not saved: ${courier.refused.size}. ${reason}` : "";
    const why = courier.outbox.offline ? "This browser keeps them until Semisup answers." : courier.problem;
    // A save that takes a moment is not worth moving the screen for.
    line.textContent = n && why ? `Labels not yet saved: ${n}. ${why}` : refused;
    return n;
  };
  courier.outbox = new Outbox((message) => courier.setStateValue("message", message), show, by);
  const deliver = () => show() && courier.outbox.flush();
  courier.timer = setInterval(deliver, RETRY_MS / 2);
  window.addEventListener(ADDED, deliver, { signal });
  // Another Undo takes the place of one that is clicked, and must not get a double click's second half.
  const swallow = (event) => event.detail > 1 && event.target.closest?.("[class*=st-key-undo-]") && event.stopPropagation();
  window.addEventListener("click", swallow, { capture: true, signal });
  return courier;
}
