// Building elements. Strings become text nodes, so users' text is never parsed as markup.

export const byId = (id) => document.getElementById(id);

/** `h("a.small", {href, onclick}, "text")`. Attributes and children that are null or undefined are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (tag === "button") element.type = "button";
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** A bar filled to a share from 0 to 1. The number that it shows is always beside it as text. */
export function bar(share, kind = "") {
  const filled = h("i");
  filled.style.width = `${Math.round(100 * Math.min(Math.max(share, 0), 1))}%`;
  return h(`span.bar${kind && "."}${kind}`, { "aria-hidden": true }, filled);
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const localTime = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
