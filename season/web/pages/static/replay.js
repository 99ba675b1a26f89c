// A battle's slider. Anywhere but at its end it shows the past; at its end the page follows the battle again.
"use strict";

(() => {
  const form = () => document.querySelector(".replay");
  const slider = () => form().elements.at;
  let past = form() && slider().value !== slider().max, playing = null, seeking = null;

  function address() {
    const query = new URLSearchParams(new FormData(form()));
    if (!past) query.delete("at");
    return `${form().action}${String(query) ? "?" : ""}${query}`;
  }

  function draw() {
    if (!form()) return;
    if (!past) slider().value = slider().max;
    const { value } = slider(), button = form().querySelector("[data-play]");
    const clock = `${Math.floor(value / 60)}:${String(value % 60).padStart(2, "0")}`;
    form().querySelector("output").value = clock;
    slider().setAttribute("aria-valuetext", clock);
    button.textContent = playing ? button.dataset.pause : button.dataset.play;
  }

  // One request at a time, however fast the slider moves; the last position always wins.
  function seek() {
    past = slider().value !== slider().max;
    draw();
    seeking ??= (async () => {
      let ok, shown;
      do ok = await live.follow((shown = address()));
      while (shown !== address());
      seeking = null;
      return ok;
    })();
    return seeking;
  }

  const remember = () => history.replaceState(null, "", address());

  async function togglePlay() {
    const own = (playing = playing ? null : {});
    if (own && !past) slider().value = 0;
    while (own && playing === own) {
      const [ok] = await Promise.all([seek(), new Promise((done) => setTimeout(done, 250))]);
      if (playing !== own) break;
      if (ok && past) slider().valueAsNumber += Math.ceil(slider().max / 120);
      else playing = null;
    }
    draw();
    remember();
  }

  document.addEventListener("click", ({ target }) => target.matches("[data-play]") && togglePlay());
  document.addEventListener("input", ({ target }) => target.matches(".replay input") && seek());
  document.addEventListener("change", ({ target }) => target.matches(".replay input") && remember());
  document.addEventListener("swapped", draw);
  draw();
})();
