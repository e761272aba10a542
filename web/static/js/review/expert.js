// The expert view: why the model gave a term its score, and what kind of document this is.

import { bar, fill, h } from "../dom.js";
import { part } from "./detail.js";
import { get } from "../http.js";

const weighed = (rows) =>
  h(
    "ul.weights",
    {},
    rows.map(([name, share, figure]) =>
      h("li", {}, h("span", {}, name), bar(Math.abs(share), share < 0 ? "against" : ""), h("span.number", {}, figure)),
    ),
  );

function features(all) {
  const most = Math.max(...all.map(({ weight }) => Math.abs(weight)));
  const signed = (weight) => `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(2)}`;
  return part(
    "Features that weighed most",
    weighed(all.map((each) => [each.description, each.weight / most, signed(each.weight)])),
  );
}

function net({ score, size, members }) {
  const note = ({ relation, occurrences }) =>
    ` ×${occurrences}${relation && relation !== "self" ? `, ${relation}` : ""}`;
  return part(
    `Lexical net: ${size} concepts, score ${score}`,
    h(
      "ul.plain",
      {},
      members.map((each) => h("li", {}, each.label, h("small", {}, note(each)))),
    ),
  );
}

export function termExpertise({ evidence }, concept) {
  const records = evidence?.similar_records ?? [];
  return [
    evidence?.features.length > 0 && features(evidence.features),
    evidence?.chain && net(evidence.chain),
    records.length > 0 &&
      part(
        "Similar records that have it",
        weighed(records.map((each) => [each.title || each.document_id, each.similarity, each.similarity.toFixed(2)])),
      ),
    concept?.semantic_types?.length > 0 && part("Semantic types", h("p", {}, concept.semantic_types.join("; "))),
  ];
}

export async function drawCategories(element) {
  try {
    const { schemes } = await get(element.dataset.url);
    const rows = (categories) => categories.map(({ label, score }) => [label, score, score.toFixed(2)]);
    fill(
      element,
      schemes.map(({ title, categories }) =>
        h(
          "section",
          {},
          h("h2", {}, title),
          categories.length ? weighed(rows(categories)) : h("p.soft", {}, "None for this text."),
        ),
      ),
    );
  } catch (failure) {
    fill(element, h("p.notice.warning", {}, failure.message));
  }
}
