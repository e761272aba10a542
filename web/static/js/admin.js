// Following background jobs on the page of models, and asking before a deletion.

const PAUSE_MS = 700;

async function follow(card) {
  const [bar, line] = [card.querySelector("progress"), card.querySelector("[role=status]")];
  const response = await fetch(card.dataset.job).catch(() => null);
  const job = response?.ok ? await response.json() : { stage: "The server does not answer. The work goes on when it is back." };
  if (job.finished || response?.status === 401) return location.reload();
  const amount = [job.done, job.total].filter(Boolean).map((number) => number.toLocaleString("en"));
  line.textContent = job.done ? `${job.stage} (${amount.join(" of ")})` : job.stage;
  if (job.total) bar.value = job.done / job.total;
  else bar.removeAttribute("value");
  setTimeout(follow, PAUSE_MS, card);
}

document.querySelectorAll("[data-job]").forEach(follow);

for (const form of document.querySelectorAll("form[data-question]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.question) || event.preventDefault());
}
