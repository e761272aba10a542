// Whether the work is saved, and the buttons that depend on it.

import { byId, counted, fill, h, localTime } from "../dom.js";

export function drawStatus(review, terms) {
  const { problem, waiting, saved } = review;
  const [text, kind] = problem
    ? ["Not saved", "bad"]
    : waiting.length
      ? ["Saving…", ""]
      : saved.version > 0
        ? ["Saved", "good"]
        : ["", ""];
  Object.assign(byId("saved"), { textContent: text, className: text && `badge ${kind}` });

  const isNews = problem && byId("problem").hidden;
  byId("problem").hidden = !problem;
  if (isNews && !problem.canRetry) byId("retry").focus();
  if (problem) {
    const count = problem.canRetry ? waiting.length : problem.changes;
    byId("problem-text").textContent =
      `${counted(count, "change")} ${count === 1 ? "was" : "were"} not saved. ${problem.message}`;
    byId("retry").textContent = problem.canRetry ? "Try again" : "Go on from here";
  }

  byId("undo").disabled = saved.locked || !(saved.can_undo || waiting.length);
  byId("add").disabled = saved.locked;
  byId("finish").hidden = saved.finished || saved.locked;
  byId("reopen").hidden = !saved.can_reopen;
  byId("finished").hidden = !(saved.finished || saved.locked);
  byId("finished").textContent = saved.locked ? "Signed off" : "Finished";
  const open = terms.all.filter((term) => term.uri && term.group !== "unlikely" && !term.verdict).length;
  byId("tally").textContent = `${terms.accepted.length} accepted${open ? ` · ${open} undecided` : ""}`;
}

export function drawHistory({ history }) {
  const item = ({ at, who, text }) =>
    h("tr", {}, h("td", {}, text), h("td", {}, who), h("td.tight.soft", {}, localTime(at)));
  fill(
    byId("events"),
    history.length ? history.map(item) : h("tr", {}, h("td.soft", { colspan: 3 }, "Nothing has been decided yet.")),
  );
}

/** A passing word on what a key did, or why it did nothing. */
export function say(message) {
  const toast = byId("toast");
  toast.textContent = message;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (toast.textContent = ""), 4000);
}
