// Which classes are offered for a card, and which match what has been typed.
const KEYS = [..."1234567890"];

const folded = (name) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true });

// While there is a key for each class, a class keeps its key. After that the likeliest get them.
function arrange(classes, card) {
  if (classes.length <= KEYS.length) return classes;
  const likeliest = card.likeliest.flatMap((id) => classes.filter(({ label }) => label === id));
  return [...likeliest, ...classes.filter((entry) => !likeliest.includes(entry)).sort(byName)];
}

// The exact name first, then names that start so, then those that hold every typed word.
function find(classes, typed) {
  const query = folded(typed);
  const rank = ({ name }) => (folded(name) === query ? 0 : folded(name).startsWith(query) ? 1 : 2);
  const matches = classes
    .filter(({ name }) => query.split(" ").every((word) => folded(name).includes(word)))
    .sort((a, b) => rank(a) - rank(b));
  if (matches.length && rank(matches[0]) === 0) return matches;
  return [...matches, { label: typed.trim(), name: typed.trim(), isNew: true }];
}
