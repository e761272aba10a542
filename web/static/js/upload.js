// The form that takes pasted text and dropped files, and shows how much has been sent.

import { byId, counted } from "./dom.js";
import { csrfHeader, Failure } from "./http.js";

const form = byId("upload");
const [zone, progress, problem] = ["drop-zone", "upload-progress", "upload-problem"].map(byId);

function send(files) {
  const data = new FormData(form);
  data.delete("files");
  for (const file of files) data.append("files", file);
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader(...csrfHeader);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) =>
    Object.assign(progress.querySelector("progress"), { max: total, value: loaded });
  request.onloadend = () => {
    if (request.response?.next) return location.assign(request.response.next);
    setBusy(false);
    problem.textContent = `Nothing was added. ${new Failure(request.status, request.response).message}`;
    problem.hidden = false;
  };
  progress.querySelector("span").textContent = `Sending ${files.length ? counted(files.length, "file") : "the text"}…`;
  setBusy(true);
  request.send(data);
}

function setBusy(busy) {
  progress.hidden = !busy;
  problem.hidden = true;
  form.querySelector("fieldset").disabled = busy;
  if (!busy) form.elements.files.value = "";
}

async function filesIn(entry) {
  if (/^(\.|~\$)/.test(entry.name)) return [];
  // Named by its path, so that a file of subjects goes with the document in its own folder.
  if (entry.isFile) return [new File([await new Promise(entry.file.bind(entry))], entry.fullPath.slice(1))];
  const reader = entry.createReader();
  const files = [];
  // A folder's entries come a hundred at a time.
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length;) {
    for (const each of entries) files.push(...(await filesIn(each)));
  }
  return files;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send([]);
});
form.elements.files.addEventListener("change", ({ target }) => target.files.length && send([...target.files]));
form.elements.text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
addEventListener("pageshow", () => setBusy(false));

// The whole page takes the drop. Otherwise a near miss would make the browser open the file.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!items.length) return;
  event.preventDefault();
  zone.classList.remove("over");
  if (!progress.hidden) return;
  const dialog = form.closest("dialog");
  if (dialog && !dialog.open) dialog.showModal();
  const found = items.map((item) =>
    item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile(),
  );
  send((await Promise.all(found)).flat());
});
