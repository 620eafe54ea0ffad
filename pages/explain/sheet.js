// Shows HTML that the server has escaped, and lets its buttons choose among its panels.
//
// A button with data-shows="a" reveals what has data-panel="a" inside the nearest [data-chooser].
// Everything is already on the page, so choosing needs no round trip.

function choose(button) {
  const chooser = button.closest("[data-chooser]");
  const own = (element) => element.parentElement.closest("[data-chooser]") === chooser;
  for (const other of [...chooser.querySelectorAll("[data-shows]")].filter(own)) {
    other.setAttribute("aria-pressed", other === button);
  }
  for (const panel of [...chooser.querySelectorAll("[data-panel]")].filter(own)) {
    panel.classList.toggle("chosen", panel.dataset.panel === button.dataset.shows);
  }
  const passage = chooser.querySelector(".passage.chosen");
  passage?.parentElement.scrollTo(0, passage.offsetTop - passage.parentElement.clientHeight / 3);
}

export default function ({ data, parentElement }) {
  let sheet = parentElement.querySelector(".sheet");
  if (!sheet) {
    sheet = parentElement.appendChild(document.createElement("div"));
    sheet.className = "sheet";
    sheet.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-shows]");
      if (button) choose(button);
    });
  }
  // A rerun that changes nothing must not undo the reader's choices.
  if (sheet.shown !== data.html) {
    sheet.shown = sheet.innerHTML = data.html;
    sheet.querySelectorAll("[data-shows][data-first]").forEach(choose);
  }
}
