// A collection's page: the progress of work in the background, and what automatic acceptance would do.

import { byId } from "./dom.js";
import { get } from "./http.js";

const POLL_MS = 700;

async function watch(panel) {
  const [text, progress] = [panel.querySelector("[role=status]"), panel.querySelector("progress")];
  try {
    const { running, message, share, documents } = await get(panel.dataset.url);
    const isStale = !running || (documents > 0 && !document.querySelector(".summary"));
    // Reloading would throw away what is being typed in a dialog.
    if (isStale && !document.querySelector("dialog[open]")) return location.reload();
    text.textContent = message ?? "Done.";
    if (share != null) progress.value = share;
  } catch (failure) {
    text.textContent = `${failure.message} Trying again…`;
  }
  setTimeout(watch, POLL_MS, panel);
}

function preview(form) {
  let asked = 0;
  const show = async () => {
    if (!form.checkValidity()) return;
    const number = ++asked;
    const query = { precision: form.elements.precision.value, sample: form.elements.sample.value };
    const { message } = await get(form.dataset.preview, query).catch((failure) => failure);
    if (number === asked) byId("forecast").textContent = message;
  };
  form.addEventListener("input", show);
  document.querySelector("[data-opens=automatic]").addEventListener("click", show);
}

if (byId("running")) watch(byId("running"));
if (byId("automatic-form")) preview(byId("automatic-form"));

for (const note of document.querySelectorAll("[data-ticked]")) {
  const none = note.textContent;
  document.addEventListener("click", () => {
    const ticked = document.querySelectorAll(`[name=${note.dataset.ticked}]:checked`).length;
    note.textContent = ticked ? note.dataset.some.replace("{}", ticked) : none;
  });
}

// A download leaves the page as it is.
byId("export").addEventListener("submit", () => byId("export").close());
