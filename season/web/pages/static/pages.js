// Every page works without this.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

// In a bracket, pointing at a club lights up its whole way.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    if (!target.closest?.(".bracket")) return;
    const club = target.closest("[data-club]")?.dataset.club;
    all("[data-club]").forEach((row) => row.classList.toggle("own", row.dataset.club === club));
  });
}

all("[data-end]").forEach((picture) => (picture.scrollLeft = picture.scrollWidth));
for (const tree of all(".bracket .tree.scroller")) {
  const playing = tree.querySelector(".level:has(.is-open)");
  if (playing && playing.offsetLeft + playing.offsetWidth > tree.clientWidth) tree.scrollLeft = playing.offsetLeft;
}
for (const chip of all(".scroll [aria-current]")) {
  chip.parentElement.scrollLeft = chip.offsetLeft - (chip.parentElement.clientWidth - chip.offsetWidth) / 2;
}

// A wide map opens where its player is, and follows them.
let lastHere;
function showPlayer() {
  const here = document.querySelector("[data-follow] [data-state=current]");
  if (!here || here.dataset.node === lastHere) return;
  lastHere = here.dataset.node;
  const picture = here.closest("[data-follow]");
  const [node, frame] = [here, picture].map((one) => one.getBoundingClientRect());
  picture.scrollBy(node.x - frame.x - (frame.width - node.width) / 3, node.y - frame.y - (frame.height - node.height) / 2);
}
showPlayer();
document.addEventListener("swapped", showPlayer);

// A box of text to take elsewhere is selected whole, and its button copies it.
document.addEventListener("click", async ({ target }) => {
  const box = target.closest(".copy")?.querySelector("[readonly]");
  box?.select();
  if (!box || !target.dataset.copied) return;
  // The clipboard is only there on https.
  const copied = await (navigator.clipboard?.writeText(box.value).then(() => true, () => false) ?? document.execCommand("copy"));
  if (copied) target.textContent = target.dataset.copied;
});
