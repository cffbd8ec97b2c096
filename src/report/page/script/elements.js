// Small tools for the other scripts, which follow this one in the same element.
"use strict";
const byId = (id) => document.getElementById(id);
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// For searching: case and the form of an accent make no difference.
const folded = (text) => text.normalize("NFC").toLowerCase().trim();

// Strings among the children become text, never markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function once(make) {
  let made;
  return () => (made ??= make());
}

const lazyData = (id) => once(() => JSON.parse(byId(id).textContent));

const definitions = (pairs) =>
  element("dl", {}, ...pairs.flatMap(([term, meaning]) => [element("dt", {}, term), element("dd", {}, meaning)]));

// Empty cells go last, whichever way the rest is sorted.
function order(a, b, direction = 1) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? naturally(a, b) : a - b);
}
