// A map with its tools, legend and hover. It owns the zoom, so that no new scene resets it.
const PICTURE = { width: 1200, height: 800, scale: 2, format: "png" };

function make(tag, className, parent, text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  parent?.append(element);
  return element;
}

class MapChart {
  // `handlers` may have `lasso(outline)`, `open(row)` and `hide(groups)`. With the last, each
  // scene says which groups are hidden, so that a selection and the legend always agree.
  constructor(plotly, handlers) {
    Object.assign(this, { plotly, handlers, hidden: new Set(), unfolded: new Set(), drawing: Promise.resolve() });
    this.element = make("div", "semisup-map");
    const frame = make("div", "map-frame", this.element);
    this.plot = make("div", "map-plot", frame);
    this.plot.setAttribute("role", "img");
    this.plot.setAttribute("aria-label", "A map of the texts, on which similar ones lie close");
    const bar = make("div", "map-bar", frame);
    this.badge = make("div", "map-badge", bar, "Provisional layout");
    this.note = make("div", "map-remark", bar);
    this.tools = make("div", "map-tools", bar);
    this.hover = make("div", "map-hover", frame);
    this.hover.hidden = true;
    this.legend = make("div", "map-legend", this.element);

    const tool = (label, onclick) =>
      Object.assign(make("button", "", this.tools, label), { onclick });
    const modeTool = (label, mode) => tool(label, () => this.setMode(mode));
    this.modes = handlers.lasso
      ? { lasso: modeTool("Lasso", "lasso"), pan: modeTool("Pan", "pan") }
      : {};
    tool("Whole map", () => this.zoomTo(this.extent));
    tool("Save picture", () => this.savePicture());
    this.setMode(handlers.lasso ? "lasso" : "pan");
    new ResizeObserver(() => this.resize()).observe(this.plot);
    // A change of theme sets off the transition in chart.css.
    this.element.ontransitionend = ({ target }) => target === this.element && this.draw();
  }

  // `scene.frame`, if any, is a box to zoom to whenever its key changes.
  show(scene) {
    const before = this.scene;
    this.scene = scene;
    const isNew = scene.layout !== before?.layout;
    if (isNew || scene.places !== before.places) this.extent = boxAround(scene.places, 0.05);
    if (scene.frame && (isNew || scene.frame.key !== before.frame?.key)) {
      this.box = boxAround(scene.frame, 0.35, 0.12);
    } else if (isNew || (before.frame && !scene.frame)) {
      this.box = this.extent;
    }
    const names = new Set(scene.groups.map((group) => group.name));
    this.hidden = new Set([...(this.handlers.hide ? scene.hidden : this.hidden)].filter((name) => names.has(name)));
    this.badge.hidden = !scene.provisional;
    this.note.textContent = scene.note;
    this.draw();
  }

  setMode(mode) {
    this.mode = mode;
    for (const [name, button] of Object.entries(this.modes)) {
      button.setAttribute("aria-pressed", name === mode);
    }
    this.draw();
  }

  zoomTo(box) {
    this.box = box;
    this.draw();
  }

  resize() {
    const size = `${this.plot.clientWidth} ${this.plot.clientHeight}`;
    if (size !== this.size) this.draw();
  }

  // Requests that arrive while Plotly is busy become one.
  draw() {
    if (this.waiting || !this.scene) return;
    this.waiting = true;
    this.element.ariaBusy = true;
    this.drawing = this.drawing.then(async () => {
      await new Promise(requestAnimationFrame);
      this.waiting = false;
      const { clientWidth: width, clientHeight: height } = this.plot;
      if (!width || !height) return void (this.size = null);
      this.size = `${width} ${height}`;
      this.drawLegend();
      const { layers, data, layout } = this.figure(width, height);
      const isFirst = !this.layers;
      this.layers = layers;
      const config = { displayModeBar: false, scrollZoom: true, doubleClick: false };
      await this.plotly.react(this.plot, data, layout, config).catch(reportError);
      if (isFirst) this.listen();
      this.element.ariaBusy = this.waiting;
    });
  }

  figure(width, height) {
    const { scene, box, extent } = this;
    const theme = themeOf(this.element);
    const scaleFor = ({ x, y }) => Math.min(width / (x[1] - x[0]), height / (y[1] - y[0]));
    const pixelsPerUnit = scaleFor(box);
    const [x, y] = [(box.x[0] + box.x[1]) / 2, (box.y[0] + box.y[1]) / 2];
    const [halfWidth, halfHeight] = [width / 2 / pixelsPerUnit, height / 2 / pixelsPerUnit];
    const view = {
      pixelsPerUnit,
      zoom: pixelsPerUnit / scaleFor(extent),
      sides: [x - halfWidth, x + halfWidth],
      near: (place, inset = 0) =>
        Math.abs(place.x - x) < halfWidth - inset / pixelsPerUnit &&
        Math.abs(place.y - y) < halfHeight - inset / pixelsPerUnit,
    };
    const layers = [
      ...pointLayers(scene, this.hidden, theme, view.zoom),
      ...scene.marks.filter((mark) => mark.x.length).map((mark) => markLayer(mark, theme)),
    ];
    const common = { type: "scattergl", hoverinfo: "none", showlegend: false };
    const layout = {
      width,
      height,
      xaxis: { visible: false, range: view.sides },
      yaxis: { visible: false, range: [y - halfHeight, y + halfHeight] },
      margin: { l: 0, r: 0, t: 0, b: 0 },
      paper_bgcolor: "rgba(0, 0, 0, 0)",
      plot_bgcolor: "rgba(0, 0, 0, 0)",
      font: { family: theme.font, color: theme.ink },
      dragmode: this.mode,
      hovermode: "closest",
      hoverdistance: 12,
      selections: [],
      annotations: scene.words ? regionAnnotations(scene.places, view, theme) : [],
    };
    return { layers, layout, data: layers.map(({ trace }) => ({ ...common, ...trace })) };
  }

  listen() {
    const describe = ({ points: [point] }) =>
      this.layers[point.curveNumber]?.describe?.(point.pointIndex);
    this.plot.on("plotly_hover", (event) => this.showHover(describe(event), event.event));
    this.plot.on("plotly_unhover", () => this.showHover(null));
    this.plot.on("plotly_click", (event) => {
      const row = describe(event)?.row;
      if (row !== undefined) this.handlers.open?.(row);
    });
    this.plot.on("plotly_selected", (event) => {
      const { x, y } = event?.lassoPoints ?? {};
      if (x?.length > 2) this.handlers.lasso(x.map((_, at) => [x[at], y[at]]));
    });
    const remember = (ranges) => {
      const range = (axis) => [0, 1].map((end) => ranges[`${axis}axis.range[${end}]`]);
      const box = { x: range("x"), y: range("y") };
      if ([...box.x, ...box.y].every(Number.isFinite)) return (this.box = box);
    };
    this.plot.on("plotly_relayouting", remember);
    this.plot.on("plotly_relayout", (ranges) => remember(ranges) && this.draw());
  }

  showHover(about, mouse) {
    this.hover.hidden = !about;
    if (!about) return;
    this.hover.replaceChildren();
    make("div", "", this.hover, about.text).dir = "auto";
    make("small", "", this.hover, about.note).style.setProperty("--colour", about.colour);
    const frame = this.plot.getBoundingClientRect();
    const place = (at, size, room) =>
      `${Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14)}px`;
    this.hover.style.left = place(mouse.clientX - frame.left, this.hover.offsetWidth, frame.width);
    this.hover.style.top = place(mouse.clientY - frame.top, this.hover.offsetHeight, frame.height);
  }

  drawLegend() {
    const groups = this.scene.groups.filter((group) => group.count);
    const marks = this.scene.marks.filter((mark) => mark.name && mark.x.length);
    const colourOf = (mark) => (mark.colours.length === 1 ? mark.colours[0] : "");
    const keys = marks.map((mark) => [mark.name, colourOf(mark)]);
    const look = JSON.stringify([this.scene.title, groups, [...this.hidden], [...this.unfolded], keys]);
    if (look === this.legendLook) return;
    this.legendLook = look;
    this.legend.replaceChildren();
    for (const mark of marks) {
      const entry = make("span", "", this.legend);
      make("i", "", entry, MARK_STYLES[mark.style].glyph).style.color = colourOf(mark);
      make("bdi", "", entry, mark.name);
    }
    make("bdi", "map-title", this.legend, this.scene.title);
    const draw = ({ name, colour }, glyph, members) => {
      const entry = make("button", "", this.legend);
      const names = members.map((group) => group.name);
      make("i", "", entry, glyph).style.color = colour;
      make("bdi", "", entry, name);
      make("small", "", entry, members.reduce((sum, { count }) => sum + count, 0).toLocaleString("en"));
      entry.title = "Click to show only this. Shift-click to hide or show it.";
      entry.setAttribute("aria-pressed", !names.every((each) => this.hidden.has(each)));
      entry.onclick = (event) => this.toggle(names, groups, event.shiftKey);
    };
    for (const group of groups) {
      const { family } = group;
      const members = family && groups.filter((other) => other.family?.name === family.name);
      if (members?.[0] === group) {
        draw(family, "◼", members);
        this.drawFold(family.name);
      }
      if (family && !this.unfolded.has(family.name)) continue;
      draw(group, group === this.scene.groups.at(-1) ? "□" : symbolOf(group)[1], [group]);
    }
  }

  drawFold(family) {
    const isOpen = this.unfolded.has(family);
    const fold = make("button", "map-fold", this.legend, isOpen ? "−" : "+");
    Object.assign(fold, { ariaExpanded: isOpen, ariaLabel: `Classes of ${family}`, title: "Show or fold its classes" });
    fold.onclick = () => {
      if (!this.unfolded.delete(family)) this.unfolded.add(family);
      this.drawLegend();
    };
  }

  toggle(names, groups, justThese) {
    const others = groups.map((group) => group.name).filter((other) => !names.includes(other));
    const areShown = !names.every((name) => this.hidden.has(name));
    const areAlone = areShown && others.every((other) => this.hidden.has(other));
    if (!justThese) this.hidden = new Set(areAlone ? [] : others);
    else for (const name of names) this.hidden[areShown ? "add" : "delete"](name);
    if (this.handlers.hide) this.handlers.hide([...this.hidden]);
    this.draw();
  }

  // The picture has no HTML around it, so it gets Plotly's own legend.
  async savePicture() {
    const legendWidth = 200;
    const { data, layout } = this.figure(PICTURE.width - legendWidth, PICTURE.height);
    const keys = this.scene.groups
      .filter((group) => group.count && !this.hidden.has(group.name))
      .map((group) => ({
        x: [null],
        y: [null],
        mode: "markers",
        name: escaped(group.name.slice(0, 24)),
        marker: { color: group.colour, symbol: symbolOf(group)[0], size: 10 },
      }));
    const figure = {
      data: [...data, ...keys],
      layout: {
        ...layout,
        font: { ...layout.font, family: "sans-serif" }, // A picture cannot load the page's font.
        showlegend: true,
        legend: {
          y: 0.98,
          title: { text: escaped(this.scene.title) },
          font: { size: keys.length > 35 ? 7 : 13 },
        },
        margin: { ...layout.margin, r: legendWidth },
        paper_bgcolor: themeOf(this.element).paper,
      },
    };
    const href = await this.plotly.toImage(figure, PICTURE);
    Object.assign(document.createElement("a"), { href, download: "map.png" }).click();
  }
}

function boxAround(places, margin, atLeast = 0.3) {
  const range = (values) => {
    const low = values.reduce((a, b) => Math.min(a, b));
    const high = values.reduce((a, b) => Math.max(a, b));
    const half = Math.max((high - low) * (0.5 + margin), atLeast / 2);
    return [(low + high) / 2 - half, (low + high) / 2 + half];
  };
  return { x: range(places.x), y: range(places.y) };
}

function themeOf(element) {
  const style = getComputedStyle(element);
  return { ink: style.color, paper: style.backgroundColor, font: style.fontFamily };
}
