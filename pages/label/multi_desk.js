// The desk with what it takes to give a document several classes: keys tick them, and Enter saves the set.
class MultiDesk extends Desk {
  constructor(root, data) {
    super(root, data);
    this.ticked = [];
  }

  pick(choice, accepted) {
    if (!this.ticks) return super.pick(choice, accepted);
    if (choice.isNew && folded(choice.name) === "none applies") {
      this.ticked = [];
      return this.accept();
    }
    const isOn = this.isTicked(choice);
    this.ticked = isOn ? this.ticked.filter((each) => !isSameClass(each, choice)) : [...this.ticked, choice];
    this.finder.value = "";
    this.drawChoices(this.choices);
  }

  takeSuggestion() {
    if (!this.ticks) return; // Enter takes it.
    this.ticked.push(...this.choices.filter((choice) => this.isSuggested(choice) && !this.isTicked(choice)));
    this.accepted = true;
    this.drawChoices(this.choices);
  }

  accept() {
    if (!this.ticks) return super.accept();
    const { card } = this.deck;
    if (!card) return;
    const label = this.ticked.map((choice) => choice.label);
    // The answer speaks only of the classes that were on offer, those not yet saved among them.
    const nUnsaved = this.choices.filter((choice) => typeof choice.label === "string").length;
    const action = { kind: "label", label, accepted: this.accepted, n_seen: this.nClassIds + nUnsaved };
    this.answer(action, this.summary());
  }

  proposalOf(card) {
    if (!this.ticks) return super.proposalOf(card);
    const [{ likeliest, suggested, ticked }, { classes, n_class_ids }] = [card, this.asked];
    const name = classes.filter(({ label }) => suggested.includes(label)).map((entry) => entry.name).join(", ");
    return likeliest.length && !ticked.length ? { label: suggested, n_seen: n_class_ids, name: name || "None applies" } : null;
  }

  summary() {
    return this.ticked.map(({ name }) => name).join(", ") || "None applies";
  }

  isTicked(choice) {
    return this.ticked.some((each) => isSameClass(each, choice));
  }

  isSuggested({ label }) {
    return this.deck.card.suggested.includes(label);
  }

  newNames() {
    return [...super.newNames(), ...this.ticked.map(({ label }) => label)];
  }

  drawCard() {
    this.ticked = (this.deck.card?.ticked ?? []).map((label) => ({ label, name: String(label) }));
    this.accepted = false;
    this.part("card").parentElement.classList.toggle("multi", this.ticks);
    super.drawCard();
  }

  drawChoices(shown) {
    if (!this.ticks) return super.drawChoices(shown);
    this.nClassIds = this.asked.n_class_ids;
    // A ticked class may have been saved, renamed, merged or deleted since.
    const now = this.ticked.map(({ label }) => ({ label: typeof label === "string" ? label : this.asked.current_ids[label] }));
    this.ticked = this.classes().filter((each) => now.some((old) => isSameClass(old, each)));
    super.drawChoices(shown);
    const { card } = this.deck;
    if (card) card.ticked = this.ticked.map(({ label }) => label); // For an undo, or a reload.
    if (!this.choices.length) this.finder.placeholder += ". A second Enter saves";
    this.part("accept").disabled = !card;
    this.part("accepting").textContent = this.ticked.length ? `Save ${this.summary()}` : "None applies";
    this.part("suggest").disabled = !card?.suggested.length;
  }

  button(choice, key) {
    if (!this.ticks) return super.button(choice, key);
    const button = this.classButton(choice, key);
    const isOn = this.isTicked(choice);
    button.ariaPressed = isOn;
    if (isOn || (!choice.isNew && this.isSuggested(choice))) addAside(button, isOn ? "✓" : "suggested");
    return button;
  }
}
