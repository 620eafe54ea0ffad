// Delivers the outbox from screens that have no labeling desk.
export default function ({ parentElement, data, setStateValue }) {
  const courier = (parentElement.courier ??= start(parentElement));
  courier.setStateValue = setStateValue;
  courier.outbox.receive(data);
  return () => {
    clearInterval(courier.timer);
    delete parentElement.courier;
  };
}

function start(parent) {
  const line = parent.appendChild(document.createElement("small"));
  const courier = {};
  const show = () => {
    const n = courier.outbox.waiting().length;
    line.textContent = n ? `Labels not yet saved: ${n}` : "";
    return n;
  };
  courier.outbox = new Outbox((message) => courier.setStateValue("message", message), show);
  courier.timer = setInterval(() => show() && courier.outbox.flush(), RETRY_MS / 2);
  return courier;
}
