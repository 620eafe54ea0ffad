// The keyboard desk. A key press is stored and the next document drawn before the server hears of it.
const LONG_TEXT = 280;
const DOUBLE_CLICK_MS = 250;
const ELSEWHERE = "elsewhere"; // Stands for a label that was given on another screen.
const PURPOSES = {
  check: "Random check: measures accuracy, so no suggestion is shown",
  overlap: "Others label this one too, so no suggestion is shown",
  "second look": "Second look: a class that was made since may apply too",
};

export default function (component) {
  const { parentElement } = component;
  const desk = (parentElement.desk ??= new MultiDesk(parentElement, component.data));
  desk.update(component);
  return () => {
    desk.stop();
    delete parentElement.desk;
  };
}

class Desk {
  constructor(root, data) {
    this.root = root;
    this.part = (id) => root.querySelector(`#${id}`);
    this.finder = this.part("finder");
    this.deck = new Deck(data.project_uid, data.by);
    this.line = data.team ? new Line(this) : null;
    this.part("explain").hidden = !data.may_create; // Both are an owner's.
    this.outbox = new Outbox(
      (message) => (this.line ? this.line.save(message) : atOnce(() => this.component.setStateValue("message", message))),
      () => drawStatus(this),
      data.by,
    );
    this.choices = [];
    this.picked = 0;
    this.lastKeyTime = -Infinity;
    this.run = null;
    this.refusals = new Map(); // Why an answer was not saved, by text key, until it is given again.
    this.commands = {
      accept: () => (this.sheet ? this.confirmSheet() : this.accept()),
      several: () => {
        this.paging = !this.paging;
        this.drawCard();
      },
      suggest: () => this.deck.card && this.takeSuggestion(),
      skip: () => this.answer({ kind: "skip" }, "Skipped"),
      unsure: () => this.answer({ kind: "unsure" }, "Unsure"),
      note: () => this.foot.edit(),
      undo: () => this.undo(),
      explain: () => this.suggestion && this.component.data.may_create && this.component.setTriggerValue("explain", this.deck.card.id),
      help: () => (this.part("manual").hidden = !this.part("manual").hidden),
      choose: () => this.choose(),
      erase: () => this.erase(),
      next: () => this.drawMatches(this.picked + 1),
      previous: () => this.drawMatches(this.picked - 1),
      down: () => this.part("text").scrollBy(0, 80),
      up: () => this.part("text").scrollBy(0, -80),
      pageDown: () => this.part("text").scrollBy(0, 0.85 * this.part("text").clientHeight),
      pageUp: () => this.part("text").scrollBy(0, -0.85 * this.part("text").clientHeight),
      top: () => this.part("text").scrollTo(0, 0),
      bottom: () => this.part("text").scrollTo(0, this.part("text").scrollHeight),
      passage: () => showPassage(this.part("text")),
    };
    this.listening = new AbortController();
    const { signal } = this.listening;
    const leaveNote = () => this.finder.focus({ preventScroll: true });
    this.foot = new CardFoot(this.part, (card, note) => this.saveNote(card, note), leaveNote, signal);
    for (const button of root.querySelectorAll(".commands button")) {
      button.addEventListener("click", ({ detail }) => this.isRepeat(detail) || this.commands[button.id](), { signal });
    }
    // Capturing, so that Streamlit's own R and C keys never see a class name being typed.
    window.addEventListener("keydown", (event) => this.onKey(event), { signal, capture: true });
    window.addEventListener("pagehide", () => this.deck.keep(), { signal });
    window.addEventListener("pointerdown", () => (this.run = null), { signal, capture: true });
    this.finder.addEventListener("input", () => this.typed(), { signal });
    this.poller = new Poller(this, signal);
    this.dialogs = new MutationObserver(dismissConnectionError);
    this.dialogs.observe(document.body, { childList: true, subtree: true });
  }

  stop() {
    this.poller.stop();
    this.listening.abort();
    this.dialogs.disconnect();
    this.deck.keep();
  }

  update(component) {
    const isFirst = !this.component;
    const markedWere = String(this.component?.data.marked);
    const choicesOf = (data) => JSON.stringify([data?.classes, data?.others]);
    const [classesWere, ticked] = [choicesOf(this.component?.data), this.component && this.ticks];
    this.component = component;
    const { data } = component;
    const isReply = data.receipt.id === this.outbox.inFlight;
    const showing = this.deck.card;
    for (const [uid, reason] of Object.entries(data.receipt.refused)) {
      const card = this.deck.takeBack(uid);
      if (card) this.refusals.set(card.text_key, `“${card.text.slice(0, 60)}” was not saved, and comes again. ${reason}`);
      else if (data.receipt.id !== this.outbox.lastReceipt) this.refusals.set(ELSEWHERE, `A label was not saved. ${reason}`);
    }
    this.outbox.receive(data.receipt);
    const waiting = this.waiting();
    if (isReply && !waiting.length) this.deck.correctLast(data.last);
    if (data.documents) {
      if (this.view !== data.view) this.deck.putAway();
      [this.mode, this.view] = [data.mode, data.view];
      this.deck.refill(data, new Set([...waiting.map(cardKeyOf), ...(this.line?.answered ?? [])]));
    }
    if (isFirst || !showing || this.deck.card !== showing || this.ticks !== ticked) {
      // Keys that are still coming were meant for whatever was on screen before.
      this.deaf = !isFirst;
      this.drawCard();
    } else if (classesWere !== choicesOf(data)) {
      this.drawChoices(this.choices);
    }
    if (this.sheet && classesWere !== choicesOf(data)) this.drawSheet();
    if (this.deck.card && markedWere !== String(data.marked)) this.part("text").replaceChildren(...textNodes(this.deck.card, data.marked));
    drawStatus(this);
    if (isFirst || (isReply && waiting.length && !data.receipt.problems.length)) this.flush();
  }

  flush() {
    this.outbox.flush(() => (this.line ? {} : this.deck.describe()));
    this.line?.refill();
  }

  waiting() {
    const { project_uid } = this.component.data;
    return this.outbox.waiting().filter((action) => action.project_uid === project_uid);
  }

  // The project's classes, and those that were just typed and are not on the server yet.
  classes() {
    const classes = [...this.asked.classes];
    for (const label of this.newNames()) {
      if (typeof label === "string" && !classes.some(({ name }) => folded(name) === folded(label))) {
        classes.push({ label, name: label });
      }
    }
    return classes;
  }

  newNames() {
    return this.waiting().flatMap(({ label, question }) => (question === this.asked.question ? label : []));
  }

  onKey(event) {
    if (event.key === "Tab") return void (this.tabbed = true);
    if (this.isElsewhere(event) || ["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
    this.tabbed = false;
    const meaning = isComposing(event) ? undefined : meaningOf(event, this.finder.value !== "");
    this.deaf &&= event.timeStamp - this.lastKeyTime < PAUSE_MS && Boolean(this.deck.card);
    this.lastKeyTime = event.timeStamp; // When it was pressed, since a busy page handles keys late.
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (isShortcut && meaning === undefined) return;
    event.stopPropagation();
    if (this.deaf) return event.preventDefault();
    if (this.sheet) return this.onSheetKey(event, meaning);
    if (!this.finder.value && this.run?.isOver(event)) this.run = null;
    if (meaning === undefined) return this.type(event);
    event.preventDefault();
    if (event.repeat && !/(Arrow|Page)(Up|Down)/.test(event.key)) return;
    if (meaning === "accept" && this.run?.isEndedBy(event, this.classes(), { ticks: this.ticks })) {
      this.takeRunAsName();
      return this.choose();
    }
    const [isDigit, { card }] = [typeof meaning === "number", this.deck];
    const choice = this.choices.find(({ key }) => key === meaning);
    if (card && (isDigit || meaning === "unsure")) {
      this.run ??= new Run({ nSteps: this.deck.steps.length, ticked: card.ticked, accepted: this.accepted });
    }
    if (isDigit || ["unsure", "suggest"].includes(meaning)) this.run?.add(event, Boolean(card) && isDigit && !choice);
    else if (meaning !== "choose") this.run = null;
    if (!isDigit) this.commands[meaning]();
    else if (choice) this.pick(choice);
  }

  onSheetKey(event, meaning) {
    event.preventDefault();
    if (event.repeat) return;
    if (typeof meaning === "number") this.markException(meaning);
    else if (["accept", "several", "undo", "help"].includes(meaning)) this.commands[meaning]();
  }

  markException(index) {
    this.sheet.toggle(index);
    this.drawSheet();
  }

  confirmSheet() {
    const { kept, exceptions, proposal } = this.sheet;
    const { name, ...answer } = proposal;
    this.deck.lineUp([...kept, ...[...exceptions].map((card) => ({ ...card, alone: true }))]);
    for (const at of kept.keys()) {
      this.record({ kind: "label", accepted: true, ...answer }, name);
      this.deck.steps.at(-1).joined = at > 0; // One undo takes back the whole page.
    }
    this.moved();
  }

  proposalOf(card) {
    const entry = this.asked.classes.find(({ label }) => label === card.likeliest[0]);
    return entry && { label: entry.label, name: entry.name };
  }

  // The question of the card on screen.
  get asked() {
    const { data } = this.component;
    return data.others[this.deck.card?.question] ?? data;
  }

  get ticks() {
    return this.asked.multi_label;
  }

  typed() {
    if (!this.finder.value) this.run = null;
    this.reconsiderRun(false);
    this.drawMatches(0);
  }

  choose() {
    this.reconsiderRun(true);
    this.run = null;
    if (this.matches.length) this.pick(this.matches[this.picked]);
  }

  reconsiderRun(isWhole) {
    if (this.run?.begins(this.finder.value, this.classes(), { isWhole, ticks: this.ticks })) this.takeRunAsName();
  }

  // Withdraws what the run's keys did, and puts them in front of what has been typed since.
  takeRunAsName() {
    const { keys, before } = this.run;
    const name = keys + this.finder.value;
    this.run = null;
    while (this.deck.steps.length > before.nSteps) this.stepBack();
    this.moved();
    if (!this.deck.card) return;
    this.deck.card.ticked = before.ticked;
    this.drawCard();
    this.accepted = before.accepted;
    this.finder.value = name;
    this.drawMatches(0);
  }

  // Whether a key belongs to another field, an open menu or dialog, or a control reached by Tab.
  isElsewhere(event) {
    const [target] = event.composedPath();
    if (target === this.finder || !target.matches) return false;
    if (target.closest("[role=dialog]")) return !this.outbox.offline;
    if (this.tabbed && /^(Enter| |Arrow.*)$/.test(event.key)) return target !== document.body;
    return target.matches("input, textarea, select, [role=option]") && target.ariaExpanded !== "false";
  }

  type(event) {
    // The run took the last text, and left no field to type in.
    if (!this.deck.card && this.run?.keys.length <= LONGEST_RUN && [...event.key].length === 1) this.takeRunAsName();
    this.finder.focus({ preventScroll: true }); // The letter then lands in the finder.
    if (this.finder.matches(":focus") || !this.deck.card) return;
    // A dialog holds the focus.
    if (event.key === "Backspace") this.finder.value = this.finder.value.slice(0, -1);
    else if ([...event.key].length === 1) this.finder.value += event.key;
    this.typed();
  }

  erase() {
    this.finder.value = "";
    this.drawMatches(0);
  }

  pick({ label, name }, accepted = false) {
    this.answer({ kind: "label", label, accepted }, name);
  }

  accept() {
    if (this.suggestion) this.pick(this.suggestion, true);
  }

  answer(action, outcome) {
    if (!this.deck.card) return;
    this.record(action, outcome);
    this.moved();
  }

  record(action, outcome) {
    const { card } = this.deck;
    const [check, ruling] = [card.purpose === "check", card.purpose === "dispute"];
    const suggested = card.likeliest.length > 0;
    const riders = this.mode === "finish" ? card.riders : undefined;
    const uid = this.send({ ...action, document: card.id, text_key: card.own_key ?? card.text_key, card_key: card.text_key, check, ruling, suggested, find: card.find, riders });
    this.line?.answered.add(card.text_key);
    for (const key of [card.text_key, ELSEWHERE]) this.refusals.delete(key);
    this.deck.advance(uid, outcome, action.label);
  }

  saveNote(card, note) {
    this.send({ kind: "note", document: card.id, text_key: card.own_key ?? card.text_key, card_key: card.text_key, note });
    drawStatus(this);
    this.flush();
  }

  undo() {
    if (!this.deck.steps.length) return;
    for (let more = true; more && this.deck.steps.length; ) {
      more = this.deck.steps.at(-1).joined;
      this.stepBack();
    }
    this.moved();
  }

  stepBack() {
    const target = this.deck.back();
    this.send({ kind: "undo", target });
  }

  send(action) {
    const { project, project_uid } = this.component.data;
    return this.outbox.add({ ...action, project, project_uid, question: this.asked.question });
  }

  moved() {
    this.drawCard();
    drawStatus(this);
    this.flush();
  }

  drawCard() {
    const { card } = this.deck;
    const text = this.part("text");
    text.replaceChildren(...(card ? textNodes(card, this.component.data.marked) : [nothingLeft(this)]));
    text.classList.toggle("long", text.textContent.length > LONG_TEXT);
    text.classList.toggle("reference", Boolean(card?.reference));
    text.closest(".desk").classList.toggle("tall", this.component.data.tall);
    this.foot.draw(card);
    this.part("card").className = card ? card.purpose.replace(" ", "-") : "empty";
    this.part("card").dataset.document = card?.id ?? "";
    this.part("kind").textContent = PURPOSES[card?.purpose] ?? (card?.votes ?? []).map((vote) => vote.join(": ")).join("  ·  ");
    const isOneOfSeveral = card && Object.keys(this.component.data.others).length > 0;
    Object.assign(this.part("question"), { textContent: this.asked.title, hidden: !isOneOfSeveral });
    this.part("work").hidden = !card;
    this.finder.value = "";
    this.sheet = this.paging ? Sheet.around(this.deck, (each) => this.proposalOf(each)) : null;
    this.part("card").parentElement.classList.toggle("paged", Boolean(this.sheet));
    this.part("paging").textContent = this.paging ? "One by one" : "Page";
    this.part("accepting").textContent = "Accept";
    this.drawChoices([]);
    if (this.sheet) this.drawSheet();
    else this.drawAids();
    // An input method starts only in a field that has the focus already.
    if (card && !this.tabbed && !document.querySelector("[role=dialog], [role=listbox]")) {
      this.finder.focus({ preventScroll: true });
    }
  }

  drawAids() {
    const { context, passages } = this.deck.card ?? {};
    const marks = passages?.length && "Marked: the passages behind the suggestion. Shift+↓ goes to the next";
    const kind = this.part("kind");
    kind.textContent = [context?.place, kind.textContent, marks].filter(Boolean).join("  ·  ");
    showPassage(this.part("text"));
  }

  drawSheet() {
    const { kept, proposal } = this.sheet;
    this.part("kind").textContent = `Are these all “${proposal.name}”? Press the digit of any that isn't.`;
    this.part("sheet").replaceChildren(...this.sheet.rows((index) => this.markException(index)));
    this.part("accepting").textContent = `Confirm ${kept.length}`;
    for (const id of ["suggest", "skip", "unsure", "note", "explain"]) this.part(id).disabled = true;
  }

  drawChoices(shown) {
    const { card } = this.deck;
    this.choices = card ? arrange(this.classes(), card, shown) : [];
    this.suggestion = this.choices.find(({ label }) => label === card.likeliest[0]);
    const keyed = this.choices.filter(({ key }) => key !== null);
    this.part("choices").replaceChildren(...keyed.map((choice) => this.button(choice, KEYS[choice.key])));
    const verb = this.component.data.may_create ? "find or create" : "find";
    const first = verb === "find" ? "The project's owner has made no classes yet" : "What is this about? Type a class name and press Enter";
    this.finder.placeholder = this.choices.length ? `Press a digit, or type to ${verb} a class` : first;
    const can = { accept: this.suggestion, explain: this.suggestion, skip: card, unsure: card, note: card };
    for (const [id, enabled] of Object.entries(can)) this.part(id).disabled = !enabled;
    this.drawMatches(0);
  }

  drawMatches(picked) {
    const typed = this.finder.value.replace(/^\//, "").trim();
    this.matches = typed ? find(this.choices, typed, this.component.data.may_create) : [];
    this.picked = (picked + this.matches.length) % (this.matches.length || 1);
    const shown = typed ? this.matches : this.choices.filter(({ key }) => key === null);
    const buttons = shown.map((choice) => this.button(choice));
    this.part("choices").hidden = Boolean(typed);
    this.part("others").replaceChildren(...buttons);
    const { name, definition } = this.matches[this.picked] ?? {};
    Object.assign(this.part("definition"), { textContent: `${name}: ${definition}`, hidden: !definition });
    if (typed && buttons.length) {
      buttons[this.picked].classList.add("picked");
      buttons[this.picked].scrollIntoView({ block: "nearest" });
    }
  }

  button(choice, key) {
    const button = this.classButton(choice, key);
    if (key && choice === this.suggestion) {
      button.classList.add("picked");
      addAside(button, `${Math.round(100 * this.deck.card.confidence)}% ⏎`);
    }
    return button;
  }

  classButton(choice, key) {
    const button = classButton(choice, key);
    if (key && choice.about) {
      const about = Object.assign(document.createElement("small"), { textContent: choice.about });
      button.querySelector(".name").append(about);
    }
    button.addEventListener("click", ({ detail }) => this.isRepeat(detail) || this.pick(choice));
    return button;
  }

  // The second click of a double click would answer the next document unread.
  isRepeat(nClicks) {
    const isRepeat = nClicks > 1 && performance.now() - this.lastClickTime < DOUBLE_CLICK_MS;
    this.lastClickTime = performance.now();
    return isRepeat;
  }
}
