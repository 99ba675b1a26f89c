// The desk's forms work without this. It keeps what is typed, and takes scores as a spreadsheet does.
"use strict";

(() => {
  const notice = document.querySelector("[data-offline]");
  function tell(text) {
    [notice.hidden, notice.textContent] = [false, text];
    notice.scrollIntoView({ block: "nearest" });
  }

  // The browser's own error page would take the form away, so the server is tried first.
  let reached = false;
  document.querySelector("main").addEventListener("submit", async (event) => {
    if (reached || event.target.method !== "post") return;
    event.preventDefault();
    const asked = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(8000) };
    reached = await fetch("/static/icon.svg", asked).then((answer) => answer.status < 500, () => false);
    reached ? event.target.requestSubmit(event.submitter) : tell(notice.dataset.offline);
    [notice.hidden, reached] = [reached, false];
  });

  const draftOf = (battlefield) => `draft:${battlefield}`;
  const drafts = (() => {
    try {
      return sessionStorage;
    } catch {
      return null; // The browser refuses storage.
    }
  })();
  const saved = document.querySelector("[data-saved]");
  if (saved) drafts?.removeItem(draftOf(saved.dataset.saved));
  const form = document.querySelector("[data-draft]");
  if (!form) return;

  const boxes = [...form.querySelectorAll("input:not([type=hidden]), select")];
  const key = draftOf(form.dataset.draft);
  const property = (box) => (box.type === "checkbox" ? "checked" : "value");
  const typed = () => boxes.map((box) => box[property(box)]);
  // A draft belongs to the form as the league filled it in: once the result has changed, it no longer applies.
  const given = boxes.map((box) => [box.defaultValue, box.defaultChecked, box.querySelector("[selected]")?.value]);
  const served = JSON.stringify([form.action, form.dataset.starts, form.elements.home?.value, given]);

  function changed() {
    drafts?.setItem(key, JSON.stringify({ served, values: typed() }));
    const [home, away] = form.querySelectorAll(".score");
    const decider = form.querySelector("[data-decides]");
    if (decider && home.value && home.value === away.value) decider.open = true;
  }

  const draft = JSON.parse(drafts?.getItem(key) ?? "null");
  if (draft?.served === served && JSON.stringify(draft.values) !== JSON.stringify(typed())) {
    boxes.forEach((box, index) => {
      if (box[property(box)] !== draft.values[index]) box.closest("details")?.setAttribute("open", "");
      box[property(box)] = draft.values[index];
    });
    tell(form.dataset.restored);
  }
  form.addEventListener("input", changed);
  form.querySelector("[data-discards]").addEventListener("click", () => drafts?.removeItem(key));

  const column = (box) => (box.matches(".score, .place") ? [...form.querySelectorAll(`input.${box.className}`)] : []);
  const below = (box) => column(box).slice(column(box).indexOf(box));
  form.addEventListener("keydown", (event) => {
    const next = below(event.target)[1];
    if (event.key !== "Enter" || event.isComposing || !next) return;
    event.preventDefault();
    next.select();
  });

  // A pasted column fills the rows below, and rows that name their clubs go to those. A header is passed over.
  form.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").replace(/(\r?\n)+$/, "");
    const rows = text.split(/\r?\n/).map((line) => line.split("\t").map((cell) => cell.trim()));
    const [all, free] = [column(event.target), below(event.target)];
    if (!all.length || rows.length < 2) return;
    event.preventDefault();
    const names = (box) => Object.values(box.closest("tr")?.dataset ?? {});
    const owners = (row) => all.filter((box) => names(box).some((name) => row.slice(0, -1).includes(name)));
    const isHeader = (row) => /\p{L}/u.test(row.at(-1)) && !/^[^\p{L}]*\p{N}/u.test(row.at(-1));
    if (isHeader(rows[0]) && !owners(rows[0]).length) rows.shift();
    const byName = rows.some((row) => row.length > 1);
    const targets = rows.map((row, index) => (byName ? owners(row) : free.slice(index, index + 1)));
    if (targets.some((found) => found.length !== 1)) return tell(form.dataset.tooMany);
    rows.forEach((row, index) => (targets[index][0].value = row.at(-1)));
    changed();
  });
})();
