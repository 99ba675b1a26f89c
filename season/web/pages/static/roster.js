// Counts the members who are ticked.
"use strict";

function countTicks(event) {
  const count = document.querySelector("#roster output");
  if (count) count.value = `${count.form.querySelectorAll(":checked").length} / ${count.dataset.of}`;
  if (event?.type === "change") document.getElementById("saved")?.remove();
}
for (const type of ["change", "swapped"]) document.addEventListener(type, countTicks);
countTicks();
