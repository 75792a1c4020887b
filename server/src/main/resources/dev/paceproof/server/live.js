// Keeps a page current. Only the parts that the server has changed are replaced, so reading is not disturbed.
"use strict";

const PAUSE_MS = 2000;
const PATIENCE_MS = 5000;
const FOCUSABLE = "a, summary, [tabindex]";
const main = document.querySelector("main");
const notice = document.getElementById("link");
let served = [...main.children].map((part) => part.outerHTML);

function nameOf(element) {
  return element.getAttribute("href") ?? element.getAttribute("aria-label") ?? element.parentElement.id;
}

function replace(old, fresh) {
  const focused = old.contains(document.activeElement) ? nameOf(document.activeElement) : null;
  for (const detail of fresh.querySelectorAll("details")) {
    detail.open = document.getElementById(detail.id)?.open ?? detail.open;
  }
  const scrolled = [...old.querySelectorAll(".scroll")].map((table) => table.scrollLeft);
  old.replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((table, i) => (table.scrollLeft = scrolled[i] ?? 0));
  [fresh, ...fresh.querySelectorAll(FOCUSABLE)]
    .find((element) => element.matches(FOCUSABLE) && nameOf(element) === focused)
    ?.focus({ preventScroll: true });
}

async function refresh() {
  const answer = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!answer.ok) throw new Error(answer.statusText);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("main");
  const parts = [...fresh.children];
  const now = parts.map((part) => part.outerHTML);
  if (parts.length === served.length) {
    parts.forEach((part, i) => now[i] !== served[i] && replace(main.children[i], part));
  } else {
    main.replaceChildren(...parts);
  }
  served = now;
  main.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
}

async function watch() {
  while (main.hasAttribute("data-live")) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    if (document.hidden) continue;
    try {
      await refresh();
      notice.textContent = "";
    } catch {
      notice.textContent = "The server is not answering, so this may be out of date.";
    }
  }
}

watch();
