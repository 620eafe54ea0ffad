// A document's text, with a reference's title above its abstract and the chosen words marked.
function textNodes({ text, reference, figure }, words = []) {
  // A row with features comes drawn, in HTML that the server has escaped.
  if (figure) return [Object.assign(document.createElement("div"), { innerHTML: figure })];
  if (!reference) return marked(text, words);
  const line = (className, ...nodes) => {
    const element = Object.assign(document.createElement("div"), { className });
    element.append(...nodes);
    return element;
  };
  const rest = text.slice(reference.title.length).trim();
  return [
    line("title", ...marked(reference.title, words)),
    line("source", reference.source),
    rest ? line("abstract", ...marked(rest, words)) : line("source", "No abstract"),
  ];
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
