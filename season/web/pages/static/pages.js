// Every page works without this. It keeps live parts fresh, plays replays, and speeds up entering scores.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
let newest = 0;
let replaying = false;

// Fetch a page again, and take from it the parts marked data-swap. A later call overtakes an earlier one.
async function swap(address) {
  const own = ++newest;
  const answer = await fetch(address).catch(() => null);
  if (!answer?.ok || answer.redirected) return false;
  const page = new DOMParser().parseFromString(await answer.text().catch(() => ""), "text/html");
  if (own !== newest) return true;
  for (const part of all("[data-swap]")) {
    const fresh = page.getElementById(part.id);
    const inUse = part.dataset.swap === "idle" && (replaying || part.contains(document.activeElement));
    if (fresh && !inUse && fresh.outerHTML !== part.outerHTML) replace(part, fresh);
  }
  showControls();
  return true;
}

// The keyboard's place and the scrolling of pictures outlive the swap.
function replace(part, fresh) {
  const stops = (root) => [...root.querySelectorAll("a, [tabindex], .scroller")];
  const before = stops(part).map((stop) => [stop === document.activeElement, stop.scrollLeft]);
  part.replaceWith(fresh);
  stops(fresh).forEach((stop, index) => {
    const [focused, left] = before[index] ?? [];
    if (focused) stop.focus({ preventScroll: true });
    if (left) stop.scrollLeft = left;
  });
}

async function keepLive() {
  for (let live; (live = document.querySelector("[data-live]")); ) {
    await pause(1000 * live.dataset.live);
    if (!document.hidden && !replaying) await swap(location.href);
  }
}

function showControls() {
  all("[data-play]").forEach((button) => (button.hidden = false));
  all("[data-without-script]").forEach((button) => (button.hidden = true));
}

const query = (slider) => `?${new URLSearchParams(new FormData(slider.form))}`;

// One request at a time, however fast the slider moves; the last position always wins.
let seeking = null;
function seek(slider) {
  replaying = true;
  const clock = `${Math.floor(slider.value / 60)}:${String(slider.value % 60).padStart(2, "0")}`;
  slider.form.querySelector("output").value = clock;
  slider.setAttribute("aria-valuetext", clock);
  seeking ??= (async () => {
    let ok = true;
    for (let shown; ok && shown !== slider.value; ) {
      shown = slider.value;
      ok = await swap(`${slider.form.action}${query(slider)}`);
    }
    seeking = null;
    return ok;
  })();
  return seeking;
}

let playing = null;
async function togglePlay(button) {
  const slider = button.form.elements.at;
  const own = (playing = playing ? null : {});
  button.textContent = own ? button.dataset.pause : button.dataset.play;
  if (own && slider.value === slider.max) slider.value = 0;
  while (own && playing === own) {
    const [ok] = await Promise.all([seek(slider), pause(250)]);
    if (playing !== own) break;
    if (!ok || slider.value === slider.max) return togglePlay(button);
    slider.valueAsNumber += Math.ceil(slider.max / 120);
  }
  history.replaceState(null, "", query(slider));
}

document.addEventListener("click", ({ target }) => target.matches("[data-play]") && togglePlay(target));
document.addEventListener("input", ({ target }) => target.matches(".replay input") && seek(target));
document.addEventListener("change", ({ target }) => {
  if (target.matches(".replay input")) history.replaceState(null, "", query(target));
});

// As in a spreadsheet: Enter goes down the column, and a pasted column fills it.
const below = (box) => {
  const column = box.matches?.(".score, .place") ? all(`input.${box.className}`) : [];
  return column.slice(column.indexOf(box));
};
document.addEventListener("keydown", (event) => {
  const next = below(event.target)[1];
  if (event.key !== "Enter" || event.isComposing || !next) return;
  event.preventDefault();
  next.select();
});
document.addEventListener("paste", (event) => {
  const boxes = below(event.target);
  const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
  if (lines.length < 2 || lines.length > boxes.length) return;
  event.preventDefault();
  lines.forEach((line, index) => (boxes[index].value = line.trim()));
});

// In a bracket, pointing at a club lights up its whole way.
for (const type of ["pointerover", "focusin"]) {
  document.querySelector(".bracket")?.addEventListener(type, ({ target }) => {
    const club = target.closest("[data-club]")?.dataset.club;
    all("[data-club]").forEach((row) => row.classList.toggle("own", row.dataset.club === club));
  });
}

all("[data-end]").forEach((picture) => (picture.scrollLeft = picture.scrollWidth));
for (const chip of all(".scroll [aria-current]")) {
  chip.parentElement.scrollLeft = chip.offsetLeft - (chip.parentElement.clientWidth - chip.offsetWidth) / 2;
}
showControls();
keepLive();
