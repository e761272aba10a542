// What any page may use: dialogs, local times, a box that ticks all others, and filters that apply themselves.

import { byId, localTime } from "./dom.js";

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) byId(opener.dataset.opens).showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
  if (target.matches("[data-ticks]")) {
    for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
  }
});

for (const time of document.querySelectorAll("time")) time.textContent = localTime(time.dateTime);
