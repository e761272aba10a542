// The dialogs and the field in which a term or a subheading is chosen.

import { byId } from "../dom.js";
import { findConcepts, NO_MATCH, Picker } from "../picker.js";
import { LINKS } from "./detail.js";

const dialog = byId("ask");
let question = { choices: () => [] };

const picker = new Picker(byId("ask-filter"), byId("ask-choices"), {
  find(text) {
    const wanted = text.toLowerCase();
    // Indexers know subheadings by their two-letter codes.
    const rank = ({ label, code }) =>
      code?.toLowerCase() === wanted
        ? 0
        : label.toLowerCase().startsWith(wanted)
          ? 1
          : label.toLowerCase().includes(wanted)
            ? 2
            : 3;
    const found = question.choices().filter((each) => rank(each) < 3);
    return found.length ? found.sort((one, other) => rank(one) - rank(other)) : [NO_MATCH];
  },
  choose: (choice, at) => question.choose(choice, at),
});

function ask(title, hint, choices, choose) {
  question = { choices, choose };
  byId("ask-title").textContent = title;
  byId("ask-hint").textContent = hint;
  picker.clear();
  dialog.showModal();
}

export function askReplacement(term, concept, replace) {
  const choices = Object.entries(LINKS).flatMap(([kind, name]) =>
    concept[kind].map((each) => ({ ...each, note: name })),
  );
  ask(
    `Replace “${term.label}”`,
    "Enter accepts the new term and rejects this one.",
    () => choices,
    (choice) => {
      dialog.close();
      replace(choice);
    },
  );
}

export function askSubheadings(term, concept, toggle) {
  const choices = () =>
    concept.subheadings.map(({ name, code }) => ({
      label: name,
      code,
      note: code,
      chosen: term.decision?.subheadings.includes(name) ?? false,
    }));
  const title = () => [term.label, ...(term.decision?.subheadings ?? [])].join(" / ");
  ask(title(), "Enter attaches or removes a subheading.", choices, (choice, at) => {
    toggle(choice.label);
    byId("ask-title").textContent = title();
    if (picker.input.value) picker.clear();
    else picker.refresh(at);
  });
}

export function askProposal(text, propose) {
  const form = byId("proposal").querySelector("form");
  form.elements.label.value = text;
  form.onsubmit = () => propose(form.elements.label.value.trim().replace(/\s+/g, " "));
  byId("proposal").showModal();
}

export function setUpAdding(input, { add, leave }) {
  const adder = new Picker(input, byId("matches"), {
    popup: true,
    find: async (text) =>
      text
        ? [...(await findConcepts(input.dataset.url, text)), { label: `Propose “${text}” as a new term…`, text }]
        : [],
    choose(choice) {
      adder.clear();
      leave();
      add(choice);
    },
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    adder.clear();
    leave();
  });
}
