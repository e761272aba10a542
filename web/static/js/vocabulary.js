// The vocabulary browser's search field.

import { byId } from "./dom.js";
import { withQuery } from "./http.js";
import { findConcepts, Picker } from "./picker.js";

const input = byId("search");

new Picker(input, byId("matches"), {
  popup: true,
  find: async (text) =>
    text ? [...(await findConcepts(input.dataset.url, text)), { label: `All matches for “${text}”` }] : [],
  choose: ({ uri }) => (uri ? location.assign(withQuery(input.dataset.browse, { uri })) : input.form.submit()),
});
