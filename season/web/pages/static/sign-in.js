// A link may hold a key in its fragment, which no server sees. It is taken out of the address at once.
"use strict";

function takeKey() {
  const key = location.hash.slice(1), form = document.getElementById("sign-in");
  if (!key.startsWith("glk_")) return;
  history.replaceState(null, "", location.pathname + location.search);
  form.elements.key.value = key;
  // A link must not end somebody's session unasked.
  if (!form.hasAttribute("data-signed-in")) form.requestSubmit();
}
addEventListener("hashchange", takeKey);
takeKey();
