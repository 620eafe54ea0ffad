// A document's text, with a reference's title above its abstract, a paragraph between its
// neighbours, and the chosen words and the deciding passages marked.
function textNodes({ text, reference, figure, context, passages = [] }, words = []) {
  // A row with features comes drawn, in HTML that the server has escaped.
  if (figure) return [Object.assign(document.createElement("div"), { innerHTML: figure })];
  const line = (className, ...nodes) => {
    const element = Object.assign(document.createElement("div"), { className });
    element.append(...nodes);
    return element;
  };
  const body = (text, [first, ...others], rank = 0) => {
    if (!first) return marked(text.replaceAll("\f", "\n"), words);
    const at = text.indexOf(first);
    if (at < 0) return body(text, others, rank + 1);
    const passage = Object.assign(document.createElement("span"), { className: "passage" });
    passage.dataset.rank = rank;
    passage.append(...marked(first, words));
    return [...body(text.slice(0, at), others, rank + 1), passage, ...body(text.slice(at + first.length), others, rank + 1)];
  };
  if (context) return [line("neighbour", context.before), line("own", ...body(text, passages)), line("neighbour", context.after)];
  if (!reference) return body(text, passages);
  const rest = text.slice(reference.title.length).trim();
  return [
    line("title", ...marked(reference.title, words)),
    line("source", reference.source),
    rest ? line("abstract", ...body(rest, passages)) : line("source", "No abstract"),
  ];
}

// Scrolls to the next of the deciding passages, strongest first, or else to a paragraph's own text.
function showPassage(box) {
  const passages = [...box.querySelectorAll(".passage")].sort((a, b) => a.dataset.rank - b.dataset.rank);
  const next = passages[(passages.findIndex((each) => each.matches(".current")) + 1) % passages.length];
  for (const each of passages) each.classList.toggle("current", each === next);
  const shown = next ?? box.querySelector(".own");
  box.scrollTop = shown ? shown.offsetTop - Math.max(box.clientHeight - shown.offsetHeight, 0) / 2 : 0;
}

// A word of four letters or more marks every word that it begins. Words hold no special signs.
function marked(text, words) {
  if (!words.length) return [text];
  const letter = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\d]";
  const isSpaced = new RegExp(`^${letter}`, "u");
  const pattern = (word) => (isSpaced.test(word) ? `(?<!${letter})${word}${word.length > 3 ? `${letter}*` : `(?!${letter})`}` : word);
  const patterns = words.toSorted((a, b) => b.length - a.length).map(pattern);
  return text
    .split(new RegExp(`(${patterns.join("|")})`, "iu"))
    .map((textContent, at) => (at % 2 ? Object.assign(document.createElement("mark"), { textContent }) : textContent));
}
