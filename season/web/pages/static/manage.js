// Ordering seeds, copying secrets, and guessing a time zone. The forms work without it.
{
  for (const list of document.querySelectorAll("[data-order]")) {
    const place = (line) => line.querySelector(".place");
    // The other lines move, so that the one in hand keeps the focus.
    const move = (line, to) => {
      const others = [...list.children].filter((other) => other !== line);
      const at = Math.max(0, Math.min(others.length, to));
      line.before(...others.slice(0, at));
      line.after(...others.slice(at));
      [...list.children].forEach((one, index) => (place(one).value = index + 1));
      document.querySelector("[data-order-said]").textContent = `${line.dataset.moved} ${at + 1}`;
      line.scrollIntoView({ block: "nearest" });
    };
    const by = (line, steps) => move(line, [...list.children].indexOf(line) + steps);
    const typed = ({ target }) => {
      if (target.matches(".place") && /^\d+$/.test(target.value.trim())) move(target.closest("li"), target.value - 1);
    };
    for (const button of list.querySelectorAll("[data-by]")) {
      button.hidden = false;
      button.addEventListener("click", () => by(button.closest("li"), Number(button.dataset.by)));
    }
    list.addEventListener("change", typed);
    list.addEventListener("keydown", (event) => {
      const steps = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[event.key];
      if (steps === undefined || !event.target.matches(".place")) return;
      event.preventDefault();
      steps ? by(event.target.closest("li"), steps) : typed(event);
    });
  }

  for (const button of document.querySelectorAll("[data-copy]")) {
    const box = document.getElementById(button.dataset.copy);
    box.addEventListener("focus", () => box.select());
    // There is no clipboard on plain HTTP, except at localhost.
    button.hidden = !navigator.clipboard;
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(box.value);
      button.textContent = button.dataset.copied;
    });
  }

  const zone = document.querySelector("[data-guess-zone] [name=timezone]");
  if (zone?.value === "UTC") zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone || "UTC";

  const current = document.querySelector(".hero .scroll [aria-current]");
  if (current) current.parentNode.scrollLeft = current.offsetLeft - 60;
}
