// A box that finds or creates a class. A choice goes into the outbox, which the courier delivers.
const MOST_LISTED = 200;
const CHANGED = "Nothing was labeled, since what is shown had just changed. Look, and try again.";
// Streamlit rebuilds a box when something appears above it, which must not change its class.
const boxes = (window.semisupBoxes ??= new Map());

// Whether a field of the screen holds words that it will send when it is left, such as a search.
let isUnsent = false;
addEventListener("input", ({ target }) => (isUnsent = Boolean(target.closest?.("[data-testid=stTextInput]"))), true);
addEventListener("keydown", ({ key }) => (isUnsent &&= key !== "Enter"), true);
addEventListener("focusout", () => (isUnsent = false), true);

export default function (component) {
  const { parentElement } = component;
  const picker = (parentElement.picker ??= new Picker(parentElement, component.data));
  picker.update(component.data);
  return () => {
    picker.listening.abort();
    delete parentElement.picker;
  };
}

class Picker {
  constructor(root, data) {
    for (const id of ["finder", "act", "notice", "matches"]) this[id] = root.querySelector(`#${id}`);
    if (!boxes.has(data.key)) boxes.set(data.key, { chosen: { label: data.chosen }, sent: [] });
    this.box = boxes.get(data.key);
    this.outbox = new Outbox(null, null, data.by);
    this.listening = new AbortController();
    addEventListener(RECEIVED, ({ detail }) => this.receive(detail), { signal: this.listening.signal });
    this.finder.onfocus = () => this.open();
    this.finder.onclick = () => this.isOpen || this.open();
    this.finder.onblur = () => this.close();
    this.finder.oninput = () => this.list(0);
    this.finder.onkeydown = (event) => this.onKey(event);
    this.matches.onmousedown = (event) => event.preventDefault(); // The box keeps the focus.
    this.act.onpointerdown = () => void (this.pressedOn = !isUnsent && JSON.stringify(this.data.action));
    this.act.onclick = ({ detail }) => detail > 1 || this.press(detail);
  }

  update(data) {
    this.data = data;
    // A class may have been renamed, merged or deleted since it was chosen.
    const { box } = this;
    const label = data.button ? box.chosen?.label : data.chosen;
    if (!box.chosen?.isNew || !data.button) box.chosen = data.classes.find((each) => each.label === label);
    if (!this.isOpen) this.close();
  }

  // `refused` has the reasons that nobody has shown yet, by uid.
  receive(refused) {
    for (const { uid } of this.box.sent) {
      if (refused.has(uid)) this.box.notice = refused.get(uid);
      refused.delete(uid);
    }
    if (!this.isOpen) this.close();
  }

  // This box's choices that are not on disk yet.
  unsaved() {
    const uids = new Set(this.box.sent.length ? this.outbox.waiting().map(({ uid }) => uid) : []);
    return this.box.sent.filter(({ uid }) => uids.has(uid));
  }

  isTicked(label) {
    return this.unsaved().findLast((each) => each.label === label)?.applies ?? this.data.ticked.includes(label);
  }

  open() {
    this.box.notice = null;
    this.finder.placeholder = this.finder.value || this.data.placeholder;
    this.finder.value = "";
    this.list(-1);
  }

  close() {
    this.isOpen = this.finder.ariaExpanded = false;
    if (this.matches.isConnected) this.matches.togglePopover(false);
    const { button, enabled, placeholder, text } = this.data;
    const { chosen, notice } = this.box;
    const last = this.unsaved().at(-1);
    this.finder.value = last && !button ? `Not yet saved: ${last.applies === false ? "not " : ""}${last.name}` : (text ?? chosen?.name ?? "");
    this.finder.title = this.finder.value;
    this.finder.placeholder = placeholder;
    const disabled = !enabled || !chosen || Boolean(last);
    Object.assign(this.act, { textContent: last ? "Not yet saved" : (button ?? ""), hidden: !button, disabled });
    Object.assign(this.notice, { textContent: notice ?? "", hidden: !notice });
  }

  list(picked) {
    const typed = this.finder.value.trim();
    const { classes, others } = this.data;
    const isHeld = ({ label }) => this.isTicked(label);
    this.found = (typed ? find(classes, typed, this.data.may_create) : [...classes.filter(isHeld), ...others, ...classes.filter((each) => !isHeld(each))]).slice(0, MOST_LISTED);
    this.picked = typed || picked >= 0 ? Math.min(Math.max(picked, 0), this.found.length - 1) : -1;
    const buttons = this.found.map((choice) =>
      Object.assign(classButton(choice), { role: "option", tabIndex: -1, onclick: () => this.choose(choice) }),
    );
    this.found.forEach((choice, at) => isHeld(choice) && addAside(buttons[at], "✓"));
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
    if (this.data.button) this.box.chosen = choice;
    else if (choice.label === null || choice.label !== this.data.chosen || this.unsaved().length) this.send(choice);
    this.close();
  }

  // Pressing the button sends a search that was being typed, which changes what it would label.
  press(byPointer) {
    if (!byPointer || this.pressedOn === JSON.stringify(this.data.action)) this.send(this.box.chosen);
    else this.box.notice = CHANGED;
    this.close();
  }

  send({ label, name }) {
    const tick = this.data.toggles && label !== null && !Array.isArray(label) ? { applies: !this.isTicked(label) } : {};
    const uid = this.outbox.add({ ...this.data.action, label, ...tick });
    Object.assign(this.box, { sent: [...this.unsaved(), { uid, label, name, ...tick }], notice: null });
    dispatchEvent(new Event(ADDED));
  }
}
