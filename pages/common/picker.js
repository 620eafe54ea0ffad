// A box that finds or creates a class. Each choice is sent with the subject that was on screen.
const MOST_LISTED = 200;
// Streamlit rebuilds a box when something appears above it, which must not change its class.
const choices = (window.semisupChoices ??= new Map());

export default function (component) {
  (component.parentElement.picker ??= new Picker(component.parentElement, component.data)).update(component);
}

class Picker {
  constructor(root, data) {
    for (const id of ["finder", "act", "notice", "matches"]) this[id] = root.querySelector(`#${id}`);
    this.chosen = choices.has(data.key) ? choices.get(data.key) : { label: data.chosen };
    this.finder.onfocus = () => this.open();
    this.finder.onclick = () => this.isOpen || this.open();
    this.finder.onblur = () => this.close();
    this.finder.oninput = () => this.list(0);
    this.finder.onkeydown = (event) => this.onKey(event);
    this.matches.onmousedown = (event) => event.preventDefault(); // The box keeps the focus.
    // Pressing the button commits a search that was being typed, which may change the subject.
    this.act.onpointerdown = () => (this.pressedOn = this.data.subject);
    this.act.onclick = ({ detail }) => detail > 1 || this.send(this.chosen, detail ? this.pressedOn : undefined);
  }

  update({ data, setStateValue }) {
    Object.assign(this, { data, setStateValue });
    if (data.handled === this.sent) this.sent = null;
    // A class may have been renamed, merged or deleted since it was chosen.
    const label = data.action ? this.chosen?.label : data.chosen;
    if (!this.chosen?.isNew || !data.action) this.chosen = data.classes.find((each) => each.label === label);
    Object.assign(this.notice, { textContent: data.notice ?? "", hidden: !data.notice });
    if (!this.isOpen) this.close();
  }

  open() {
    this.finder.value = "";
    this.list(-1);
  }

  close() {
    this.isOpen = this.finder.ariaExpanded = false;
    if (this.matches.isConnected) this.matches.togglePopover(false);
    const { action, enabled, placeholder, key } = this.data;
    if (action) choices.set(key, this.chosen);
    this.finder.value = this.sent && !action ? "Saving…" : (this.data.text ?? this.chosen?.name ?? "");
    this.finder.title = this.finder.value;
    this.finder.placeholder = placeholder;
    const disabled = !enabled || !this.chosen || Boolean(this.sent);
    Object.assign(this.act, { textContent: action ?? "", hidden: !action, disabled });
  }

  list(picked) {
    const typed = this.finder.value.trim();
    const { classes, others, ticked } = this.data;
    this.found = (typed ? find(classes, typed) : [...others, ...classes]).slice(0, MOST_LISTED);
    this.picked = typed || picked >= 0 ? Math.min(Math.max(picked, 0), this.found.length - 1) : -1;
    const buttons = this.found.map((choice) =>
      Object.assign(classButton(choice), { role: "option", tabIndex: -1, onclick: () => this.choose(choice) }),
    );
    this.found.forEach(({ label }, at) => ticked.includes(label) && addAside(buttons[at], "✓"));
    this.matches.replaceChildren(...buttons);
    this.isOpen = this.finder.ariaExpanded = true;
    this.act.disabled = true;
    this.matches.togglePopover(buttons.length > 0);
    const { left, top, bottom, width } = this.finder.getBoundingClientRect();
    const height = this.matches.offsetHeight;
    const y = bottom + height > innerHeight && top > height ? top - height - 4 : bottom + 4;
    Object.assign(this.matches.style, { left: `${left}px`, top: `${y}px`, width: `${width}px` });
    buttons[this.picked]?.classList.add("picked");
    buttons[this.picked]?.scrollIntoView({ block: "nearest" });
  }

  onKey(event) {
    event.stopPropagation(); // Or Streamlit takes R and C for its own keys.
    const run = {
      Enter: () => this.found[this.picked] && this.choose(this.found[this.picked]),
      Escape: () => this.finder.blur(),
      ArrowDown: () => this.list(this.picked + 1),
      ArrowUp: () => this.list(Math.max(this.picked - 1, 0)),
    }[event.key];
    if (!run || isComposing(event)) return;
    event.preventDefault();
    run();
  }

  choose(choice) {
    this.finder.blur();
    if (this.data.action) this.chosen = choice;
    else if (choice.label === null || choice.label !== this.data.chosen) this.send(choice);
    this.close();
  }

  send({ label }, subject = this.data.subject) {
    this.sent = crypto.randomUUID();
    this.setStateValue("pick", { uid: this.sent, label, subject, session: this.data.session });
    this.close();
  }
}
