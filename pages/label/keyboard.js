// What each key means at the desk. That depends on what has been typed, and never on the focus.
const KEYS = [..."1234567890"];
const PAUSE_MS = 700;

const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true });

// A class that was just typed is known by its name, until the server has given it an id.
const isSameClass = (old, now) => old.label === now.label || (typeof old.label === "string" && folded(old.label) === folded(now.name));

// Gives classes their digits. One that is named by a digit has that one. While there is one for each,
// a class keeps its own; after that the likeliest get them. The choices that are `shown` for this
// same card never move under a key.
function arrange(classes, card, shown = []) {
  const likeliest = card.likeliest.flatMap((id) => classes.filter(({ label }) => label === id));
  const isMany = classes.length > KEYS.length;
  const ordered = isMany ? [...likeliest, ...classes.filter((each) => !likeliest.includes(each)).sort(byName)] : classes;
  const named = classes.map(({ name }) => KEYS.indexOf(name));
  const own = ({ name, key }) => (KEYS.includes(name) ? KEYS.indexOf(name) : isMany || named.includes(key) ? null : key);
  const free = [...KEYS.keys()].filter((key) => !classes.some((each) => own(each) === key));
  const choices = ordered.map((entry) => {
    const usual = own(entry) ?? free.shift() ?? null;
    const old = shown.find((each) => isSameClass(each, entry));
    return { ...entry, key: old ? old.key : shown.some(({ key }) => key === usual) ? null : usual };
  });
  return choices.sort((a, b) => (a.key ?? KEYS.length) - (b.key ?? KEYS.length));
}

// Returns the name of a command, the index of a digit, or nothing for a key that types.
function meaningOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }, isTyping) {
  if (isTyping) return { Enter: "choose", Escape: "erase", ArrowDown: "next", ArrowUp: "previous" }[key];
  if (ctrlKey || metaKey) return key === "z" && !shiftKey ? "undo" : undefined;
  if (altKey) return undefined;
  // By position too, for layouts such as the French one, whose digits need Shift.
  const digit = KEYS.indexOf(!shiftKey && code.startsWith("Digit") ? code.at(-1) : key);
  if (digit >= 0) return digit;
  return {
    Enter: "accept",
    ArrowRight: "skip",
    ".": "unsure",
    ",": "note",
    ArrowLeft: "undo",
    "=": "explain",
    "+": "several",
    "?": "help",
    ArrowDown: shiftKey ? "passage" : "down",
    ArrowUp: "up",
    PageDown: "pageDown",
    PageUp: "pageUp",
    Home: "top",
    End: "bottom",
    " ": "suggest",
  }[key];
}

// Streamlit covers the page with a dialog when the server is gone. The desk works on without it.
function dismissConnectionError() {
  const dialog = [...document.querySelectorAll("[role=dialog]")].find((each) =>
    each.textContent.startsWith("Connection error"),
  );
  dialog?.querySelector("button[aria-label=Close]")?.click();
}
