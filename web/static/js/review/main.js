// Starts the review page, and ties its keys and buttons to the desk.

import { byId, fill, h } from "../dom.js";
import { get } from "../http.js";
import { setUpAdding } from "./asking.js";
import { Desk } from "./desk.js";
import { drawCategories } from "./expert.js";
import { listenToKeys } from "./keys.js";
import { drawHistory } from "./status.js";

function setUpExpertView(desk) {
  const box = byId("expert");
  if (!box) return;
  const show = () => {
    desk.expert = box.checked;
    localStorage.setItem("view", box.checked ? "expert" : "plain");
    byId("expertise").hidden = !box.checked;
    if (box.checked && !byId("categories").children.length) drawCategories(byId("categories"));
    desk.draw();
  };
  box.checked = localStorage.getItem("view") === "expert";
  box.addEventListener("change", () => {
    show();
    if (box.checked) byId("reader").scrollTop = 0;
  });
  show();
}

function start(desk) {
  const decideAndMove = (verdict) => () => {
    const term = desk.chosen;
    desk.move(1);
    desk.set(term, verdict);
  };
  const selected = () => getSelection().toString().trim().slice(0, 200);
  const showHistory = () => {
    drawHistory(desk.review.saved);
    byId("history").showModal();
  };
  listenToKeys({
    j: () => desk.move(1),
    k: () => desk.move(-1),
    a: decideAndMove("accepted"),
    r: decideAndMove("rejected"),
    A: () => desk.acceptSuggested(),
    m: () => desk.toggleMajor(desk.chosen),
    s: desk.askSubheadings,
    w: desk.askReplacement,
    u: () => desk.undo(),
    n: () => desk.showPassage(desk.passage + 1),
    N: () => desk.showPassage(desk.passage - 1),
    p: () => desk.propose(selected()),
    "/": () => Object.assign(byId("add"), { value: selected() }).focus(),
    e: () => byId("expert")?.click(),
    h: showHistory,
    f: () => desk.finish(),
    ".": () => desk.next(),
    "?": () => byId("keys").showModal(),
  });
  const buttons = {
    undo: () => desk.undo(),
    finish: () => desk.finish(),
    "finish-empty": () => desk.finish(true),
    reopen: () => desk.review.change("reopen"),
    retry: () => {
      desk.review.send();
      desk.list.focus();
    },
    skip: () => desk.next(),
    "show-history": showHistory,
  };
  for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
  setUpAdding(byId("add"), {
    add: (choice) => (choice.uri ? desk.add(choice) : desk.propose(choice.text)),
    leave: () => desk.list.focus(),
  });
  setUpExpertView(desk);
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => document.activeElement.closest("#add, dialog[open]") || desk.list.focus());
  }
  addEventListener("online", () => desk.review.problem?.canRetry && desk.review.send());
  addEventListener("beforeunload", (event) => desk.review.waiting.length && event.preventDefault());
}

// A page that comes back from the browser's cache would show decisions that are out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const page = byId("review");
try {
  start(new Desk(page.dataset, await get(page.dataset.work)));
} catch (failure) {
  fill(byId("text"), h("p.notice.error", { role: "alert" }, `The document could not be opened. ${failure.message}`));
}
page.setAttribute("aria-busy", false);
