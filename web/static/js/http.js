// Talking to the server.

const PATIENCE_MS = 30_000;

export const csrfHeader = ["X-CSRF-Token", document.querySelector("meta[name=csrf-token]").content];
export const UNREACHABLE = "The server cannot be reached.";

/** `status` is 0 if there was no answer. */
export class Failure extends Error {
  constructor(status, body) {
    super(body?.detail ?? (status ? `The server answered with status ${status}.` : UNREACHABLE));
    Object.assign(this, { status, body });
  }
}

async function request(url, options = {}) {
  const headers = [csrfHeader, ["Accept", "application/json"], ["Content-Type", "application/json"]];
  const response = await fetch(url, { headers, redirect: "manual", ...options }).catch(() => {
    throw new Failure(0);
  });
  if (response.type === "opaqueredirect")
    throw new Failure(401, { detail: "You are signed out. Sign in from another tab." });
  const body = await response.json().catch(() => null);
  if (!response.ok || body === null) throw new Failure(response.status, body);
  return body;
}

export function withQuery(url, query) {
  const address = new URL(url, location.href);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  return address;
}

export const get = (url, query = {}) => request(withQuery(url, query));

export const post = (url, body) =>
  request(url, { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) });
