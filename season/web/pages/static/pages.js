// Every page works without this.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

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
