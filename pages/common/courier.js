// Delivers the outbox from screens that have no labeling desk.
export default function ({ parentElement, data, setStateValue }) {
  const courier = (parentElement.courier ??= start(parentElement, data.by));
  courier.setStateValue = setStateValue;
  for (const [uid, reason] of Object.entries(data.refused)) courier.refused.set(uid, reason);
  courier.outbox.receive(data);
  return () => {
    clearInterval(courier.timer);
    courier.listening.abort();
    delete parentElement.courier;
  };
}

function start(parent, by) {
  const line = parent.appendChild(document.createElement("small"));
  const courier = { refused: new Map(), listening: new AbortController() };
  const show = () => {
    const n = courier.outbox.waiting().length;
    const [reason] = courier.refused.values();
    const refused = reason ? `Labels that were not saved, and are back in the queue: ${courier.refused.size}. ${reason}` : "";
    line.textContent = n ? `Labels not yet saved: ${n}` : refused;
    return n;
  };
  courier.outbox = new Outbox((message) => courier.setStateValue("message", message), show, by);
  courier.timer = setInterval(() => show() && courier.outbox.flush(), RETRY_MS / 2);
  // Another Undo takes the place of one that is clicked, and must not get a double click's second half.
  const swallow = (event) => event.detail > 1 && event.target.closest?.("[class*=st-key-undo-]") && event.stopPropagation();
  window.addEventListener("click", swallow, { capture: true, signal: courier.listening.signal });
  return courier;
}
