// A page of short texts with one suggestion. The reader marks the exceptions, and confirms the rest.
const SHEET_ROWS = 8;

class Sheet {
  // Returns nothing unless another card goes with the one on screen. A check never does.
  static around(deck, proposalOf) {
    const nameOf = (card) =>
      card?.purpose === "teach" && !card.alone && !card.turns && !card.figure && card.text.length <= LONG_TEXT && proposalOf(card)?.name;
    const name = nameOf(deck.card);
    const others = [...deck.returned.toReversed(), ...deck.documents].filter((card) => name && nameOf(card) === name);
    const cards = [...new Map([deck.card, ...others].map((card) => [card?.id, card])).values()];
    return cards.length > 1 ? new Sheet(cards.slice(0, SHEET_ROWS), proposalOf(deck.card)) : null;
  }

  constructor(cards, proposal) {
    this.cards = cards;
    this.proposal = proposal;
    this.exceptions = new Set();
  }

  get kept() {
    return this.cards.filter((card) => !this.exceptions.has(card));
  }

  toggle(index) {
    const card = this.cards[index];
    if (card && !this.exceptions.delete(card)) this.exceptions.add(card);
  }

  rows(onClick) {
    return this.cards.map((card, index) => {
      const row = document.createElement("button");
      const text = Object.assign(document.createElement("span"), { textContent: card.text, dir: "auto" });
      row.append(Object.assign(document.createElement("kbd"), { textContent: KEYS[index] }), text);
      row.ariaPressed = this.exceptions.has(card);
      row.addEventListener("click", () => onClick(index));
      return row;
    });
  }
}
