// Which classes match what has been typed. Every place that picks a class uses this.
const MANY_CLASSES = 10;
const NEGATION = /^(not?|non|un|nicht|keine?|pas|sans|sin|sem|não|niet|без|не)$/u;
const RANK = { same: 0, respelled: 1, prefix: 2, family: 3, words: 4, create: 5, loose: 6, inside: 7 };

const folded = (name) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
const spaced = (name) => folded(name).replace(/(?<=[\p{L}\p{N}])[_-]+(?=[\p{L}\p{N}])/gu, " ");
const wordsOf = (name) => folded(name).split(/[\s_/-]+/).filter(Boolean);

// Enter takes the first, so a class that merely contains the name comes after creating it:
// "relevant" is not "irrelevant", nor "spam" "not spam", nor "World" "World news".
function find(classes, typed, mayCreate = true) {
  const create = { label: typed.trim(), name: typed.trim(), isNew: true };
  const ranked = classes.map((entry) => {
    const rank = entry.code === typed.trim() ? RANK.respelled : rankOf(entry.name, typed, classes.length);
    const parent = entry.parents?.find((name) => rankOf(name, typed, 0) <= RANK.prefix || folded(name).startsWith(`${folded(typed)} `));
    return parent && !(rank < RANK.family) ? [RANK.family, { ...entry, under: parent }] : [rank, entry];
  });
  const isTaken = ({ name, parents = [] }) => [name, ...parents].some((each) => folded(each) === folded(typed));
  if (mayCreate && !classes.some(isTaken)) ranked.push([RANK.create, create]);
  return ranked
    .filter(([rank]) => rank !== undefined)
    .sort(([a], [b]) => a - b)
    .map(([, entry]) => entry);
}

function rankOf(name, typed, nClasses) {
  if (folded(name) === folded(typed)) return RANK.same;
  if (spaced(name).replace(/ ?\/ ?/g, " ") === spaced(typed) || spaced(name) === spaced(typed)) return RANK.respelled;
  const [own, wanted] = [wordsOf(name), wordsOf(typed)];
  const isNegated = own.some((word) => NEGATION.test(word) && !wanted.some((w) => word.startsWith(w)));
  const beginnings = [folded(name), spaced(name), ...spaced(name).split(/\s*\/\s*/)];
  const begins = (query) => beginnings.some((beginning) => beginning.startsWith(query));
  // Whole words may be the whole name. Only one that breaks off is surely a shortcut.
  const mayBeNew = isNegated || (wanted.every((word) => own.includes(word)) && !beginnings.includes(spaced(typed)));
  if (begins(folded(typed)) || begins(spaced(typed))) return mayBeNew ? RANK.loose : RANK.prefix;
  if (!wanted.length) return undefined;
  // Among few classes, a word of another name is more likely a new class than a shortcut.
  if (wanted.every((word) => own.some((each) => each.startsWith(word)))) {
    return nClasses > MANY_CLASSES && !mayBeNew ? RANK.words : RANK.loose;
  }
  return wanted.every((word) => folded(name).includes(word)) ? RANK.inside : undefined;
}

// An input method uses Enter and the arrows itself. Safari tells of it only by the key code.
const isComposing = (event) => event.isComposing || event.keyCode === 229;

function classButton(choice, key) {
  const button = document.createElement("button");
  const add = (tag, className, textContent = "") =>
    button.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
  if (key) add("kbd", "", key);
  add("span", "dot").style.background = choice.colour ?? "";
  const title = choice.isNew ? `Create “${choice.name}”` : choice.name;
  // A long name_like_this wraps after an underscore, not inside a word.
  const pieces = title.split(/(?<=_)/).flatMap((piece) => [piece, document.createElement("wbr")]);
  add("span", "name").append(...pieces);
  if (choice.under) addAside(button, choice.under);
  button.title = [choice.name, choice.definition].filter(Boolean).join("\n");
  return button;
}

function addAside(button, textContent) {
  button.append(Object.assign(document.createElement("span"), { className: "aside", textContent }));
}
