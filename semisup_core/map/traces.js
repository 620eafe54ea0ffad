// From a scene to Plotly's traces and annotations.
const SYMBOLS = [
  ["circle", "●"], ["square", "■"], ["triangle-up", "▲"], ["cross", "✚"],
  ["triangle-down", "▼"], ["pentagon", "⬟"], ["star", "★"],
];
const MARK_STYLES = {
  link: { line: { width: 1 }, opacity: 0.55 },
  spoke: { line: { width: 1 }, opacity: 0.25 },
  outline: { line: { width: 1.5, dash: "dot" }, opacity: 0.8 },
  trail: { line: { width: 2.5 }, opacity: 0.9 },
  neighbour: { glyph: "○", marker: { symbol: "circle", size: 11 }, ring: 1.5 },
  opened: { glyph: "◉", marker: { symbol: "circle", size: 18 }, ring: 3 },
  centroid: { glyph: "◆", marker: { symbol: "diamond", size: 12 }, ring: 1.5 },
  "moving-centroid": { glyph: "◆", marker: { symbol: "diamond", size: 19 }, ring: 2 },
  stop: { glyph: "✖", marker: { symbol: "x", size: 16 }, ring: 1.5 },
};
const FEW_POINTS = 3000;
const WORDS_HEIGHT = 34;
const FADED = "#9AA0A6";
const symbolOf = (group) => SYMBOLS[group.symbol % SYMBOLS.length];
const escaped = (text) => text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// Each trace comes with `describe(point)`, which gives the hover's text and the row to open.
function pointLayers(scene, hidden, theme, zoom) {
  const { places, documents, groups, codes } = scene;
  const labeled = new Set(scene.labeled);
  const lit = scene.lit && new Set(scene.lit);
  const faded = [];
  const [small, large] = [groups.map(() => []), groups.map(() => [])];
  codes.forEach((code, point) => {
    if (hidden.has(groups[code].name)) return;
    if (lit && !lit.has(point)) faded.push(point);
    else (labeled.has(point) ? large : small)[code].push(point);
  });

  const size = Math.min(9, Math.max(2.2, 17 / codes.length ** 0.17) * zoom ** 0.4);
  const layer = (points, marker) => ({
    trace: {
      x: Float32Array.from(points, (point) => places.x[point]),
      y: Float32Array.from(points, (point) => places.y[point]),
      mode: "markers",
      marker,
    },
    describe: (at) => {
      const point = points[at];
      const group = groups[codes[point]];
      const note = group.grey ? group.name : `${scene.title}: ${group.name}`;
      const [row, text] = [documents.rows[point], documents.texts[point]];
      return { row, text, note, colour: group.colour };
    },
  });
  const smallMarker = (group, code) => ({
    color: group.colour,
    size: lit && lit.size < 1000 ? Math.max(size, 6) : size,
    opacity: group.grey && !lit ? 0.5 : 0.8,
    // The last group is the background.
    ...(code === groups.length - 1 && { symbol: "square-open", opacity: 0.7 }),
  });
  // Where most texts have a label, large markers would only hide each other.
  const standOut = labeled.size <= 1000;
  const largeMarker = (group) => ({
    color: group.colour,
    symbol: symbolOf(group)[0],
    size: standOut ? size + 5 : size + 1,
    line: { color: theme.paper, width: standOut ? 1 : 0 },
  });
  const order = groups
    .map((group, code) => ({ group, code }))
    .sort((a, b) => b.group.grey - a.group.grey || b.group.count - a.group.count);
  return [
    layer(faded, { color: FADED, size, opacity: 0.22 }),
    ...order.map(({ group, code }) => layer(small[code], smallMarker(group, code))),
    ...order.map(({ group, code }) => layer(large[code], largeMarker(group))),
  ].filter(({ trace }) => trace.x.length);
}

function markLayer(mark, theme) {
  const style = MARK_STYLES[mark.style];
  const colourOf = (at) => mark.colours[at] ?? mark.colours[0] ?? theme.ink;
  if (style.line) {
    // A gap after each pair of ends parts the lines.
    const parted = (values) => values.flatMap((value, at) => (at % 2 ? [value, null] : [value]));
    const [x, y] = mark.style === "outline" ? [mark.x, mark.y] : [parted(mark.x), parted(mark.y)];
    const line = { ...style.line, color: colourOf(0) };
    return { trace: { x, y, mode: "lines", line, opacity: style.opacity, hoverinfo: "skip" } };
  }
  const line = { color: theme.ink, width: style.ring };
  const marker = { ...style.marker, line, color: mark.x.map((_, at) => colourOf(at)) };
  return {
    trace: { x: mark.x, y: mark.y, mode: "markers", marker },
    describe: (at) => ({
      row: mark.rows[at],
      text: mark.texts[at],
      note: mark.name,
      colour: colourOf(at),
    }),
  };
}

// The regions that suit this zoom, leaving out any that would overlap a larger one.
function regionAnnotations(places, view, theme) {
  const level = view.zoom < 1.8 ? 0 : view.zoom < 4 ? 1 : 2;
  const finest = Math.min(level, Math.max(...places.regions.map((region) => region.level)));
  const scale = view.pixelsPerUnit;
  const taken = [];
  return places.regions.flatMap((region) => {
    if (region.level !== finest || !view.near(region)) return [];
    const width = 7 * Math.max(...region.words.map((word) => word.length)) + 10;
    const [left, right] = view.sides.map((side) => side * scale);
    const x = Math.min(Math.max(region.x * scale, left + width / 2), right - width / 2);
    // Among few points, words step aside so as not to hide the very cluster that they name.
    const covered = (y) =>
      places.x.length > FEW_POINTS
        ? 0
        : places.x.filter(
            (other, point) =>
              Math.abs(other * scale - x) < width / 2 &&
              Math.abs(places.y[point] * scale - y) < WORDS_HEIGHT / 2,
          ).length;
    const isFree = (y) =>
      taken.every(
        (other) =>
          Math.abs(other.x - x) > (other.width + width) / 2 || Math.abs(other.y - y) > WORDS_HEIGHT,
      );
    const [spot] = [0, 0.75, -0.75]
      .map((shift) => region.y * scale + shift * WORDS_HEIGHT)
      .filter((y) => isFree(y) && view.near({ x: region.x, y: y / scale }, WORDS_HEIGHT / 2))
      .map((y) => ({ x, y, width, covered: covered(y) }))
      .sort((a, b) => a.covered - b.covered);
    if (!spot) return [];
    taken.push(spot);
    const halo = ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px", "0 0"]
      .map((offset) => `${offset} 2px ${theme.paper}`)
      .join(", ");
    return {
      x: x / scale,
      y: spot.y / scale,
      text: `<b>${region.words.map(escaped).join("<br>")}</b>`,
      font: { size: 13, color: theme.ink, shadow: halo },
      // A halo is enough among a few points. Over a carpet of them, words need a plate.
      ...(places.x.length > FEW_POINTS && { bgcolor: theme.paper, borderpad: 1, opacity: 0.88 }),
      showarrow: false,
    };
  });
}
