// A text field with a list of choices under it, as in ARIA's combobox pattern.

import { fill, h } from "./dom.js";
import { get } from "./http.js";

export class Picker {
  /** `find(text)` gives choices, each with a `label` and perhaps a `note` and `chosen`. */
  constructor(input, list, { find, choose, popup = false }) {
    Object.assign(this, { input, list, find, choose, popup, choices: [], active: 0, asked: 0 });
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);
    list.setAttribute("role", "listbox");
    input.addEventListener("input", () => this.refresh());
    input.addEventListener("keydown", (event) => this.#key(event));
    // Keeps the focus in the field while a choice is clicked.
    list.addEventListener("mousedown", (event) => event.preventDefault());
    if (popup) {
      input.addEventListener("blur", () => this.#show([]));
      input.addEventListener("focus", () => this.refresh());
    }
    this.#show([]);
  }

  refresh(active = 0) {
    const number = ++this.asked;
    this.answer = Promise.resolve(this.find(this.input.value.trim()))
      .catch((failure) => [{ label: failure.message, disabled: true }])
      .then((choices) => {
        const isWanted = number === this.asked && (!this.popup || document.activeElement === this.input);
        if (isWanted) this.#show(choices, active);
      });
  }

  clear() {
    this.input.value = "";
    this.refresh();
  }

  #show(choices, active = 0) {
    this.choices = choices;
    fill(
      this.list,
      choices.map((choice, at) => this.#option(choice, at)),
    );
    this.list.hidden = !choices.length;
    this.input.setAttribute("aria-expanded", choices.length > 0);
    this.#activate(active);
  }

  #option(choice, at) {
    const attributes = {
      id: `${this.list.id}-${at}`,
      role: "option",
      "aria-checked": choice.chosen,
      "aria-disabled": choice.disabled,
      onclick: () => this.#pick(at),
    };
    return h("li", attributes, h("span", {}, choice.label), choice.note && h("small", {}, choice.note));
  }

  #activate(at) {
    this.list.querySelector(".active")?.classList.remove("active");
    this.active = Math.max(Math.min(at, this.choices.length - 1), 0);
    const option = this.list.children[this.active];
    if (!option) return this.input.removeAttribute("aria-activedescendant");
    option.classList.add("active");
    option.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", option.id);
  }

  #pick(at) {
    const choice = this.choices[at];
    if (choice && !choice.disabled) this.choose(choice, at);
  }

  async #key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    // A quick typist is ahead of the list, and must not get a choice for half a word.
    await this.answer;
    if (step) this.#activate(this.active + step);
    else this.#pick(this.active);
  }
}

export const NO_MATCH = { label: "Nothing matches", disabled: true };

/** Concepts for what was typed, with the synonym that matched. */
export async function findConcepts(url, text) {
  if (!text) return [];
  const { results } = await get(url, { q: text });
  return results.map((each) => ({
    ...each,
    note: each.matched === each.label ? each.notation : `for “${each.matched}”`,
  }));
}
