// Elements from data. Strings become text nodes, so nothing that a user wrote is read as markup.

const $ = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");

/** `name` is a tag and its classes, as in "p.note". Children that are falsy are left out. */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function sized(node, share) {
  node.style.setProperty("--size", share);
  return node;
}

function described(node, words) {
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", words);
  node.title = words;
  return node;
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]+/u;
const PHRASE = `${RIGHT_TO_LEFT.source}(?:[ \\d_'’/\\u200c\\u200d-]+${RIGHT_TO_LEFT.source})*`;
const QUOTE_OR_PHRASE = new RegExp(`("[^"]*"|“[^”]*”|${PHRASE})`, "u");

/**
 * English with users' words in it. Those that run from right to left are isolated, or they would
 * turn the numbers beside them round. Words that are all a user's go in a <bdi> instead.
 */
function english(text) {
  return text.split(QUOTE_OR_PHRASE).map((piece) => {
    if (!RIGHT_TO_LEFT.test(piece)) return piece;
    return /^["“]/.test(piece) ? [piece[0], make("bdi", piece.slice(1, -1)), piece.at(-1)] : make("bdi", piece);
  });
}
