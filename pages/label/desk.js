// The keyboard desk. A key press is stored and the next document drawn before the server hears of it.
const LONG_TEXT = 280;
const POLL_MS = 700;

export default function (component) {
  const { parentElement } = component;
  const desk = (parentElement.desk ??= new Desk(parentElement, component.data));
  desk.update(component);
  return () => {
    desk.stop();
    delete parentElement.desk;
  };
}

class Desk {
  constructor(root, data) {
    this.part = (id) => root.querySelector(`#${id}`);
    this.finder = this.part("finder");
    this.deck = new Deck(data.project_uid, data.check_every);
    this.outbox = new Outbox(
      (message) => this.component.setStateValue("message", message),
      () => this.drawStatus(),
    );
    this.choices = [];
    this.picked = 0;
    this.commands = {
      accept: () => this.suggestion && this.label(this.suggestion, true),
      skip: () => this.answer({ kind: "skip" }, "Skipped"),
      unsure: () => this.answer({ kind: "unsure" }, "Unsure"),
      undo: () => this.undo(),
      explain: () => this.suggestion && this.component.setTriggerValue("explain", this.deck.card.text),
      help: () => (this.part("manual").hidden = !this.part("manual").hidden),
    };
    this.listening = new AbortController();
    const { signal } = this.listening;
    for (const [id, run] of Object.entries(this.commands)) {
      this.part(id).addEventListener("click", run, { signal });
    }
    // Capturing, so that Streamlit's own R and C keys never see a class name being typed.
    window.addEventListener("keydown", (event) => this.onKey(event), { signal, capture: true });
    window.addEventListener("pagehide", () => this.deck.keep(), { signal });
    this.finder.addEventListener("input", () => this.drawMatches(0), { signal });
    this.timer = setInterval(() => this.flush(), POLL_MS);
  }

  stop() {
    clearInterval(this.timer);
    this.listening.abort();
    this.deck.keep();
  }

  update(component) {
    const isFirst = !this.component;
    this.component = component;
    const { data } = component;
    const isReply = data.receipt.id === this.outbox.inFlight;
    const isNewMode = this.mode !== data.mode;
    this.mode = data.mode;
    this.outbox.receive(data.receipt);
    const waiting = this.waiting();
    if (data.documents) {
      const showing = this.deck.card;
      if (isNewMode) this.deck.putAway();
      this.deck.refill(data, new Set(waiting.map((action) => action.text_key)));
      if (this.deck.card !== showing || !showing) this.drawCard();
    }
    if (isFirst) this.drawCard();
    if (isFirst || (isReply && waiting.length && !data.receipt.problems.length)) this.flush();
  }

  flush() {
    this.outbox.flush(() => this.deck.describe());
  }

  waiting() {
    const { project_uid } = this.component.data;
    return this.outbox.waiting().filter((action) => action.project_uid === project_uid);
  }

  // The project's classes, and those that were just typed and are not on the server yet.
  classes() {
    const classes = [...this.component.data.classes];
    for (const { label } of this.waiting()) {
      if (typeof label === "string" && !classes.some(({ name }) => folded(name) === folded(label))) {
        classes.push({ label, name: label });
      }
    }
    return classes;
  }

  onKey(event) {
    const [target] = event.composedPath();
    const isElsewhere = target !== this.finder && target.matches?.("input, textarea, select");
    const isActivation = event.key === "Enter" && target.matches?.("a, button") && this.tabbed;
    this.tabbed = event.key === "Tab";
    if (isElsewhere || isActivation || event.isComposing) return;
    const run = target === this.finder ? this.finderCommand(event) : this.deskCommand(event);
    if (target === this.finder || run) event.stopPropagation();
    if (!run) return;
    if (run === this.startTyping) return this.startTyping(); // The letter then lands in the finder.
    event.preventDefault();
    if (!event.repeat || /Arrow(Up|Down)/.test(event.key)) run();
  }

  deskCommand({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
    if (ctrlKey || metaKey) return key === "z" && !shiftKey ? this.commands.undo : null;
    if (altKey) return null;
    // By position too, for layouts such as the French one, whose digits need Shift.
    const digit = KEYS.indexOf(!shiftKey && code.startsWith("Digit") ? code.at(-1) : key);
    if (digit >= 0) return () => this.choices[digit] && this.label(this.choices[digit]);
    const { accept, skip, unsure, undo, explain, help } = this.commands;
    const scroll = (by) => () => this.part("text").scrollBy(0, by);
    const command = {
      Enter: accept,
      ArrowRight: skip,
      ".": unsure,
      ArrowLeft: undo,
      "=": explain,
      "?": help,
      "/": () => this.startTyping(),
      ArrowDown: scroll(80),
      ArrowUp: scroll(-80),
    }[key];
    return command ?? (/^(\p{L}|Process|Dead)$/u.test(key) ? this.startTyping : null);
  }

  finderCommand({ key }) {
    const move = (by) => () => this.drawMatches(this.picked + by);
    return {
      Enter: () => this.matches.length && this.label(this.matches[this.picked]),
      Escape: () => this.stopTyping(),
      ArrowDown: move(1),
      ArrowUp: move(-1),
    }[key];
  }

  startTyping() {
    this.finder.focus({ preventScroll: true });
  }

  stopTyping() {
    this.finder.value = "";
    this.finder.blur();
    this.drawMatches(0);
  }

  label({ label, name }, accepted = false) {
    this.answer({ kind: "label", label, accepted }, name);
  }

  answer(action, outcome) {
    const { card } = this.deck;
    if (!card) return;
    const uid = this.send({ ...action, document: card.id, text_key: card.text_key, check: card.check });
    this.deck.advance(uid, `${outcome} ← ${card.text.slice(0, 120)}`);
    this.moved();
  }

  undo() {
    if (!this.deck.steps.length) return;
    this.send({ kind: "undo", target: this.deck.back() });
    this.moved();
  }

  send(action) {
    const { project, project_uid } = this.component.data;
    return this.outbox.add({ ...action, project, project_uid });
  }

  moved() {
    this.drawCard();
    this.drawStatus();
    this.flush();
  }

  drawStatus() {
    const { progress, score, receipt } = this.component.data;
    const unsaved = this.outbox.waiting().length;
    const { offline } = this.outbox;
    this.part("progress").textContent = progress;
    this.part("score").textContent = score;
    this.part("saved").textContent = unsaved ? `${unsaved} not yet saved` : "✓ All saved";
    this.part("saved").classList.toggle("late", offline && unsaved > 0);
    // A refusal is in one receipt only, so it stays up until the next document.
    if (receipt.problems.length) this.problem = receipt.problems[0];
    const lost = "Semisup isn't answering. This browser keeps your labels, and saves them when it is back.";
    const problem = offline ? lost : this.problem;
    Object.assign(this.part("problem"), { textContent: problem, hidden: !problem });
  }

  // The only place where choices and the suggestion are set, so that they never move under a key.
  drawCard() {
    const { card, steps } = this.deck;
    this.problem = null;
    this.choices = card ? arrange(this.classes(), card) : [];
    this.suggestion = this.choices.find(({ label }) => label === card.likeliest[0]);

    const text = this.part("text");
    text.textContent = card ? card.text : this.nothingLeft();
    text.classList.toggle("long", text.textContent.length > LONG_TEXT);
    text.scrollTop = 0;
    this.part("card").className = card ? (card.check ? "check" : "") : "empty";
    this.part("card").dataset.document = card?.id ?? "";
    this.part("kind").textContent = card?.check ? "Random check: measures accuracy, so no suggestion is shown" : "";
    this.part("work").hidden = !card;
    this.part("choices").replaceChildren(
      ...this.choices.slice(0, KEYS.length).map((choice, index) => this.button(choice, KEYS[index])),
    );
    this.finder.placeholder = this.choices.length
      ? "Or just type, to find or create a class"
      : "What is this about? Type a class name and press Enter";
    const can = { accept: this.suggestion, explain: this.suggestion, skip: card, unsure: card, undo: steps.length };
    for (const [id, enabled] of Object.entries(can)) this.part(id).disabled = !enabled;
    this.part("last").textContent = steps.length ? `Last: ${steps.at(-1).summary}` : "";
    this.stopTyping();
  }

  nothingLeft() {
    if (!this.deck.filled || this.waiting().length) return "Fetching documents…";
    if (this.mode === "checks") return "There are no more checks to answer.";
    return "Nothing is waiting for a label. Skipped and unsure documents are under History, and your results are on the Export screen.";
  }

  drawMatches(picked) {
    const typed = this.finder.value.trim();
    this.matches = typed ? find(this.choices, typed) : [];
    this.picked = (picked + this.matches.length) % (this.matches.length || 1);
    const shown = typed ? this.matches : this.choices.slice(KEYS.length);
    const buttons = shown.map((choice) => this.button(choice));
    this.part("others").replaceChildren(...buttons);
    if (typed) {
      buttons[this.picked].classList.add("picked");
      buttons[this.picked].scrollIntoView({ block: "nearest" });
    }
  }

  button(choice, key) {
    const button = document.createElement("button");
    const add = (tag, className, textContent = "") =>
      button.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
    if (key) add("kbd", "", key);
    add("span", "dot").style.background = choice.colour ?? "";
    const title = choice.isNew ? `Create “${choice.name}”` : choice.name;
    // A long name_like_this wraps after an underscore, not inside a word.
    const pieces = title.split(/(?<=_)/).flatMap((piece) => [piece, document.createElement("wbr")]);
    add("span", "name").append(...pieces);
    if (key && choice === this.suggestion) {
      button.classList.add("picked");
      add("span", "aside", `${Math.round(100 * this.deck.card.confidence)}% ⏎`);
    }
    button.title = [choice.name, choice.about].filter(Boolean).join("\n");
    button.addEventListener("click", () => this.label(choice));
    return button;
  }
}
