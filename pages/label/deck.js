// The tab's documents. The server refills the queues, but never changes the card on screen.
const REMEMBERED_STEPS = 200;
const PILES = ["documents", "checks", "overlap"];

// A turn may show another column, so the text that an action names need not be its card's.
const cardKeyOf = (action) => action.card_key ?? action.text_key;

// Returns a card as its next question has it, or nothing if the `answers` so far leave none to ask.
function nextTurn(card, turns, answers = {}) {
  const at = turns.findIndex(({ after }) => !after || [answers[after.question]].flat().includes(after.label));
  return at < 0 ? null : { ...card, ...turns[at], whole: card, rest: turns.slice(at + 1), answers };
}

const opened = (card) => (card?.turns ? (nextTurn(card, card.turns) ?? { ...card, ...card.turns[0] }) : (card ?? null));

class Deck {
  constructor(projectUid, by) {
    this.storageKey = `semisup.deck.${projectUid}.${by}`;
    this.documents = [];
    this.checks = [];
    this.overlap = [];
    this.overlapOwed = 1;
    this.texts = new Map();
    this.card = null;
    this.returned = []; // Cards that an undo pushed off the screen, to come back in order.
    this.filled = false;
    // Taken out while in use, so that a refreshed tab finds it and a duplicated tab does not.
    const kept = JSON.parse(sessionStorage.getItem(this.storageKey)) ?? {};
    sessionStorage.removeItem(this.storageKey);
    this.tab = kept.tab ?? newUid();
    this.steps = kept.steps ?? [];
    this.sinceCheck = kept.sinceCheck ?? 0;
    this.resume = kept;
  }

  keep() {
    const { tab, sinceCheck, mode } = this;
    const kept = { tab, sinceCheck, mode, showing: this.card?.id, ticked: this.card?.ticked, steps: this.steps.slice(-REMEMBERED_STEPS) };
    try {
      sessionStorage.setItem(this.storageKey, JSON.stringify(kept));
    } catch {
      // Very long texts don't fit. Their labels can still be changed under History.
    }
  }

  describe() {
    const holding = [this.card, ...this.returned].filter(Boolean).map((card) => card.text_key);
    const [check, last] = [this.card?.purpose === "check" ? this.card.id : null, this.steps.at(-1)?.card.id];
    return { tab: this.tab, holding, check, last, has_text: [...this.texts.keys()] };
  }

  // `answered` has the text keys of actions that the server did not know of when it made the offer.
  refill(offer, answered) {
    const withTexts = (cards) =>
      cards
        .map((card) => ({ ...card, text: card.text ?? this.texts.get(card.id) }))
        .filter((card) => card.text !== undefined);
    for (const pile of PILES) this[pile] = withTexts(offer[pile]);
    // A desk that was just rebuilt lacks the texts that the server takes it to have.
    this.filled = PILES.every((pile) => this[pile].length === offer[pile].length);
    this.texts = new Map(this.all().map((card) => [card.id, card.text]));
    this.drop(answered);
    this.overlapShare = offer.overlap_share;
    this.checkEvery = offer.check_every;
    this.mode = offer.mode;
    if (this.resume?.mode !== this.mode) this.resume = undefined;
    if (!this.card) {
      const resumed = this.all().find(({ id }) => id === this.resume?.showing);
      this.card = resumed ? { ...opened(resumed), ticked: this.resume.ticked ?? [] } : this.draw();
      this.resume = undefined;
    }
  }

  all() {
    return PILES.flatMap((pile) => this[pile]);
  }

  drop(textKeys) {
    for (const pile of PILES) this[pile] = this[pile].filter((card) => !textKeys.has(card.text_key));
  }

  putAway() {
    this.card = null;
    this.returned = [];
  }

  advance(uid, outcome, label) {
    const { text_key, purpose, question, whole, rest, answers } = this.card;
    const joined = Object.keys(answers ?? {}).length > 0; // One undo takes back all of a text's answers.
    this.steps.push({ uid, outcome, card: this.card, sinceCheck: this.sinceCheck, joined });
    const next = rest && nextTurn(whole, rest, { ...answers, [question]: label ?? null });
    if (next) return void (this.card = next);
    this.sinceCheck = purpose === "check" ? 0 : this.sinceCheck + 1;
    this.overlapOwed = Math.min(Math.max(this.overlapOwed - (purpose === "overlap"), 0) + this.overlapShare, 2);
    this.drop(new Set([text_key]));
    this.card = this.returned.pop() ?? this.draw();
  }

  // Makes these the next cards, in this order. The one on screen is among them.
  lineUp(cards) {
    const keys = new Set(cards.map((card) => card.text_key));
    this.drop(keys);
    this.returned = [...this.returned.filter((card) => !keys.has(card.text_key)), ...cards.toReversed()];
    this.card = this.returned.pop();
  }

  // Shows the last answered card again, and returns the uid of its answer.
  back() {
    const step = this.steps.pop();
    if (this.card && !(this.card.whole && this.card.id === step.card.id)) this.returned.push(this.card);
    this.card = step.card;
    this.sinceCheck = step.sinceCheck;
    return step.uid;
  }

  // Forgets an answer that the server refused, and returns its card, which comes next.
  takeBack(uid) {
    const step = this.steps.find((each) => each.uid === uid);
    this.steps = this.steps.filter((each) => each !== step);
    if (step) this.returned.push(step.card);
    this.card ??= this.returned.pop() ?? null;
    return step?.card;
  }

  // Another screen may have changed the last label, or renamed its class.
  correctLast(last) {
    const step = this.steps.at(-1);
    if (step && !step.card.turns && step.card.id === last?.id) step.outcome = last.outcome;
  }

  draw() {
    const [taught, twice] = [this.documents[0], this.overlap[0]];
    const next = this.overlapOwed >= 1 && !taught?.requested ? (twice ?? taught) : (taught ?? twice);
    const checkIsDue = this.sinceCheck >= this.checkEvery - 1 && !next?.requested;
    return opened(checkIsDue ? (this.checks[0] ?? next) : (next ?? this.checks[0]));
  }
}
