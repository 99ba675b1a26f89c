// Keeps the parts marked data-swap as the server has them, and says when it cannot. See live.py.
// A page that holds [data-live] changes with time alone, and is rendered for every question.
// After each change, `document` gets the event "swapped".
"use strict";

const live = (() => {
  const PATIENCE = 15_000, LATE = 8_000, SLOW = 20_000, LONGEST_RETRY = 15_000;
  const badge = document.getElementById("live"), notice = document.getElementById("stale");
  let address = location.href, seen = badge?.dataset.seen ?? "";
  let heard = Date.now(), due = heard, failures = 0, timer, asking;

  // What makes a node the same one after a change. A row is known by its first link, wherever it has moved.
  function identity(node) {
    if (!node.attributes) return node.nodeName;
    const known = (node.matches("tr, li") && (node.querySelector("a.club") ?? node.querySelector("a"))) || node;
    return [node.nodeName, known.classList[0], ...["id", "href", "action", "name"].map((name) => known.getAttribute(name))].join(" ");
  }

  function isTyped(field) {
    if (field.type === "hidden" || field.type === "range" || field.readOnly) return false;
    if (field === document.activeElement) return true;
    if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findLastIndex((o) => o.defaultSelected));
    return /checkbox|radio/.test(field.type) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  }

  // Changes only what differs, so that focus, scrolling and selection stay. Forms in use are left as they are.
  function morph(old, fresh, inUse) {
    if (inUse.includes(old) || old.isEqualNode(fresh)) return;
    if (!old.attributes) return void (old.nodeValue = fresh.nodeValue);
    if (old.matches("details")) fresh.open = old.open;
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

    // White space is put in anew, so that it makes no element move.
    const spare = new Map();
    for (const child of [...old.childNodes]) {
      const key = identity(child);
      if (child.data?.trim() === "") child.remove();
      else spare.has(key) ? spare.get(key).push(child) : spare.set(key, [child]);
    }
    const pairs = [...fresh.childNodes].map((child) => [child.data?.trim() === "" ? null : spare.get(identity(child))?.shift(), child]);
    for (const gone of [...spare.values()].flat()) if (!inUse.some((form) => gone.contains(form))) gone.remove();
    let place = old.firstChild;
    for (const [own, child] of pairs) {
      if (own && own === place) place = place.nextSibling;
      else old.insertBefore(own ?? child, place);
      if (own) morph(own, child, inUse);
    }
  }

  function swap(page) {
    const focused = document.activeElement;
    const inUse = [...document.querySelectorAll("input, select, textarea")].filter(isTyped).map((field) => field.form ?? field);
    for (const part of document.querySelectorAll("[data-swap]:not([data-swap] *)")) {
      const fresh = page.getElementById(part.id);
      if (fresh) morph(part, fresh, inUse);
    }
    if (focused !== document.activeElement) {
      const alike = (one) => identity(one) === identity(focused);
      (focused.isConnected ? focused : [...document.querySelectorAll("main a[href]")].find(alike))?.focus({ preventScroll: true });
    }
    document.dispatchEvent(new Event("swapped"));
  }

  // The state is one of: live, slow, stale, gone.
  function show(state) {
    if (badge.dataset.state === state) return;
    const time = new Date(heard).toLocaleTimeString(document.documentElement.lang, { timeStyle: "short", hourCycle: "h23" });
    badge.dataset.state = state;
    badge.textContent = badge.dataset[state];
    badge.hidden = false;
    notice.textContent = (notice.dataset[state] ?? "").replace("%", time);
  }

  async function ask() {
    clearTimeout(timer);
    asking?.abort();
    const own = (asking = new AbortController()), giveUp = setTimeout(() => own.abort(), PATIENCE);
    const late = setTimeout(() => own === asking && show("stale"), Math.max(1000, due + LATE - Date.now()));
    const moving = document.querySelector("[data-live]");
    let answer, text;
    try {
      const headers = { "X-Seen": moving ? seen.replace(/^\w*/, "-") : seen || "-" };
      answer = await fetch(address, { headers, signal: own.signal, cache: "no-store", redirect: "manual" });
      text = await answer.text();
    } catch {
      answer = null;
    }
    [giveUp, late].forEach(clearTimeout);
    if (own !== asking) return true;

    const ok = Boolean(answer?.ok && answer.headers.has("X-Seen"));
    let wait = 1000 * Number(answer?.headers.get("Retry-After")) || 0;
    if (ok) {
      if (text) swap(new DOMParser().parseFromString(text, "text/html"));
      [seen, heard, due, failures] = [answer.headers.get("X-Seen"), Date.now(), Date.now() + wait, 0];
      show(wait > SLOW ? "slow" : "live");
    } else {
      wait = Math.max(wait, Math.min(LONGEST_RETRY, 1000 * 2 ** failures++));
      if (answer?.type === "opaqueredirect" || [401, 403, 404].includes(answer?.status)) show("gone");
      else if (failures > 1 || Date.now() > due + LATE) show("stale");
    }
    timer = setTimeout(askIfSeen, wait * (0.8 + 0.2 * Math.random()));
    return ok;
  }

  const askIfSeen = () => document.hidden || ask();
  if (badge && document.querySelector("[data-swap]")) {
    show("live");
    timer = setTimeout(askIfSeen, 2000);
    document.addEventListener("visibilitychange", askIfSeen);
    addEventListener("online", askIfSeen);
    addEventListener("offline", () => show("stale"));
    addEventListener("pageshow", (event) => event.persisted && askIfSeen());
  }

  // Shows another address of the same page, and follows that. Resolves to whether it could.
  return { follow: (to) => (([address, seen] = [to, ""]), ask()) };
})();
