// One person's decisions on one document: what the server has, and the changes that are on their way to it.

import { post } from "../http.js";

export const keyOf = (term) => term.uri ?? term.label;

const newToken = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Sends changes one at a time, in order, and fires "change" whenever there is something new to show. */
export class Review extends EventTarget {
  #url;
  #sending = false;
  waiting = [];
  /** Why saving stopped or was refused: {message, canRetry}, or null. */
  problem = null;

  constructor(url, saved) {
    super();
    this.#url = url;
    this.saved = saved;
  }

  /** By key. A decision that the server has not confirmed is `unsaved`. */
  get decisions() {
    const decisions = new Map(this.saved.decisions.map((each) => [keyOf(each), each]));
    for (const term of this.waiting.flatMap((change) => change.body.terms ?? [])) {
      decisions.set(keyOf(term), { ...term, unsaved: true, failed: Boolean(this.problem) });
    }
    return decisions;
  }

  /** Resolves to the server's answer once the change is stored, or to null if it was refused. */
  change(action, terms) {
    // Otherwise the next key would sweep the news of a refusal away before anyone had read it.
    if (this.problem && !this.problem.canRetry) {
      this.problem.changes++;
      this.#announce();
      return Promise.resolve(null);
    }
    return new Promise((resolve) => {
      this.waiting.push({ body: { action, terms, token: newToken() }, resolve });
      this.send();
    });
  }

  async send() {
    if (!this.#sending) this.problem = null;
    this.#announce();
    if (this.#sending) return;
    this.#sending = true;
    while (this.waiting.length && !this.problem) {
      await this.#sendFirst();
      this.#announce();
    }
    this.#sending = false;
  }

  async #sendFirst() {
    try {
      this.saved = await post(this.#url, { ...this.waiting[0].body, version: this.saved.version });
      this.waiting.shift().resolve(this.saved);
    } catch (failure) {
      const canRetry = failure.status < 400 || failure.status === 401 || failure.status >= 500;
      // What follows a refused change was decided on a picture that is no longer true.
      const lost = canRetry ? [] : this.waiting.splice(0);
      this.problem = { message: failure.message, canRetry, changes: lost.length };
      this.saved = failure.body?.review ?? this.saved;
      for (const change of lost) change.resolve(null);
    }
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
