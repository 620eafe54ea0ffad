// Streamlit takes the gate's refusal for a fault of CORS. A reload shows the gate's own words.
export default function () {
  window.semisupSignedOut ??= setInterval(async () => {
    if (document.querySelector("[data-test-connection-state=CONNECTED]")) return;
    const response = await fetch("/_stcore/health", { cache: "no-store" }).catch(() => null);
    if (response?.status === 403) location.reload();
  }, 300);
}
