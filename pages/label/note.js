// The card's foot: the columns that were chosen for it, and the annotator's own note.
class CardFoot {
  // `save(card, note)` is called when a note has changed, and `leave()` when its field is done with.
  constructor(part, save, leave, signal) {
    this.cells = part("cells");
    this.notes = part("notes");
    this.field = part("noting");
    this.save = save;
    this.field.addEventListener("blur", () => this.keep(), { signal });
    this.field.addEventListener(
      "keydown",
      (event) => {
        event.stopPropagation(); // R and C are Streamlit's own keys.
        if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
        if (event.key === "Escape") this.field.value = this.card.note ?? "";
        this.field.blur();
        leave();
      },
      { signal },
    );
  }

  draw(card) {
    this.keep();
    this.card = card;
    const cell = ([column, value]) => {
      const element = Object.assign(document.createElement("span"), { title: `${column}: ${value}` });
      element.append(`${column} `, Object.assign(document.createElement("bdi"), { textContent: value }));
      return element;
    };
    this.cells.replaceChildren(...(card?.cells ?? []).map(cell));
    this.notes.textContent = card?.notes ?? "";
    this.field.value = card?.note ?? "";
    this.field.hidden = !this.field.value;
  }

  edit() {
    if (!this.card) return;
    this.field.hidden = false;
    this.field.focus({ preventScroll: true });
  }

  keep() {
    const note = this.field.value.trim();
    if (!this.card || note === (this.card.note ?? "")) return void (this.field.hidden = !note);
    this.card.note = note;
    this.field.hidden = !note;
    this.save(this.card, note);
  }
}
