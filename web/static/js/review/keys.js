// The keyboard. The list of keys that people see is in review/keys.html.

import { byId } from "../dom.js";

const ARROWS = { ArrowDown: "j", ArrowUp: "k" };
const MAY_REPEAT = "jknN";

export function listenToKeys(commands) {
  const wanted = byId("keys-wanted");
  wanted.checked = localStorage.getItem("keys") !== "off";
  wanted.addEventListener("change", () => localStorage.setItem("keys", wanted.checked ? "on" : "off"));

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const isTyping = target.matches("textarea, select, input:not([type=checkbox])") && target.checkVisibility();
    if (isTyping || document.querySelector("dialog[open]")) return;
    // Shift tells the commands apart, whatever Caps Lock does to the letter.
    let key = event.key.length === 1 && event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    if (event.key in ARROWS) key = target.closest("#reader, #detail") ? null : ARROWS[event.key];
    else if (event.ctrlKey || event.metaKey) key = key === "z" ? "u" : null;
    else if (!wanted.checked) key = null;
    if (event.altKey || !commands[key]) return;
    event.preventDefault();
    if (!event.repeat || MAY_REPEAT.includes(key)) commands[key]();
  });
}
