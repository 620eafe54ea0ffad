// Plays HTML that the server has escaped. At frame n, an element shows if it has data-at="n" or
// data-from up to n, and takes the nth of its data-styles. CSS transitions do the moving.
const FRAME_MS = 1300;

function start(film) {
  const [button, slider] = ["button", "input"].map((tag) => film.querySelector(`.player ${tag}`));
  const isOver = () => slider.value === slider.max;
  const draw = () => {
    const frame = Number(slider.value);
    for (const element of film.querySelectorAll("[data-at], [data-from]")) {
      const { at, from } = element.dataset;
      element.classList.toggle("unseen", !(Number(at) === frame || Number(from) <= frame));
    }
    for (const element of film.querySelectorAll("[data-styles]")) {
      element.style.cssText = element.dataset.styles.split("|")[frame];
    }
    if (isOver()) pause();
    button.textContent = film.timer ? "Pause" : isOver() ? "Play again" : "Play";
  };
  const pause = () => (film.timer = clearInterval(film.timer));
  const play = () => {
    if (isOver()) slider.value = 0;
    film.timer = setInterval(() => (slider.stepUp(), draw()), FRAME_MS);
  };
  button.onclick = () => (film.timer ? pause() : play(), draw());
  slider.oninput = () => (pause(), draw());
  pause();
  if (matchMedia("(prefers-reduced-motion)").matches) slider.value = slider.max;
  else play();
  draw();
}

export default function ({ data, parentElement }) {
  const film = (parentElement.film ??= parentElement.appendChild(document.createElement("div")));
  film.className = "film";
  if (film.shown !== data.html) {
    film.shown = film.innerHTML = data.html;
    start(film);
  }
}
