// Mounts a MapChart. Charts and parcels outlive their element, so that the zoom survives
// Streamlit rebuilding the page, and nothing large is sent twice.
const kept = (window.semisupMaps ??= { charts: new Map(), parcels: new Map() });
const MAX_PARCELS = 10;

function loadPlotly(address) {
  return (kept.plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      delete kept.plotly;
      reject(new Error("The map's drawing library did not load. Refresh the page."));
    };
    document.head.append(script);
  }));
}

function unpack({ look, parcels }) {
  const keys = [look.documents, look.places];
  for (const key of keys) {
    const parcel = kept.parcels.get(key) ?? parcels[key];
    kept.parcels.delete(key); // So that the least recently used stands first.
    if (parcel) kept.parcels.set(key, parcel);
  }
  for (const key of [...kept.parcels.keys()].slice(0, -MAX_PARCELS)) kept.parcels.delete(key);
  const [documents, places] = keys.map((key) => kept.parcels.get(key));
  return documents && places && { ...look, documents, places };
}

export default function ({ parentElement, data, setStateValue }) {
  // As states and not as triggers, which Streamlit can drop or repeat when it merges reruns.
  const send = (event, value) => setStateValue(event, { ...value, id: Math.random() });
  const scene = unpack(data);
  // A run can be overtaken before it arrives, so the server sends a parcel until we say we have it.
  if (!scene || Object.keys(data.parcels).length) {
    send("holding", { keys: [...kept.parcels.keys()] });
  }
  if (!scene) return;
  const signature = JSON.stringify(data.look);
  loadPlotly(data.plotly).then((plotly) => {
    if (!kept.charts.has(data.slot)) {
      const report = (event, value) =>
        chart.send(event, { ...value, layout: chart.scene.layout });
      const chart = new MapChart(plotly, {
        lasso: data.lasso && ((outline) => report("lasso", { outline })),
        hide: data.lasso && ((groups) => report("hide", { groups })),
        open: (row) => report("open", { row }),
      });
      kept.charts.set(data.slot, chart);
    }
    const chart = kept.charts.get(data.slot);
    chart.send = send;
    if (!parentElement.contains(chart.element)) {
      parentElement.append(chart.element);
      chart.draw();
    }
    // Most reruns change nothing here, and redrawing would break off a lasso under way.
    if (signature !== chart.signature) chart.show(scene);
    chart.signature = signature;
  });
}
