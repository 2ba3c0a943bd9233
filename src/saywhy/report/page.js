"use strict";

const { target, total, shared, cases } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const IN_SUMMARY = 5;
const IN_MENU = 300;
const CHECKS = {
  checked: "texts passed the check",
  opposed: "had a reason that the model opposed",
  fallback: "were written by the fallback",
};

const $ = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const flagsOf = (one) => shared[one.flags] ?? [];
let check = "";
let listed = [];

/** Strings become text nodes, so nothing that a user wrote is ever read as markup. */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const child of children.flat()) if (child) node.append(child);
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

// The summary

function commonest(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((first, second) => second[1] - first[1]);
}

function toggle(node, isOn, flip) {
  node.setAttribute("aria-pressed", isOn);
  node.onclick = () => {
    flip();
    update();
    $(node.id)?.focus();
  };
  return make("li", node);
}

function tallies(menu, counts, whole) {
  const items = counts.slice(0, IN_SUMMARY).map(([key, count]) => {
    const bar = sized(make("i"), count / whole);
    const node = make("button.tally", make("bdi", shared[key]), make("b", number(count)), bar);
    const isOn = menu.value === String(key);
    node.id = `${menu.id}-${key}`;
    node.title = shared[key];
    return toggle(node, isOn, () => (menu.value = isOn ? "" : key));
  });
  const more = counts.length - items.length;
  return [...items, make("li.note", more ? `and ${number(more)} more` : items.length ? "" : "None")];
}

function offer(menu, counts) {
  const chosen = menu.selectedOptions[0];
  const options = counts.slice(0, IN_MENU).map(([key]) => new Option(shared[key], key));
  if (chosen.value && !options.some(({ value }) => value === chosen.value)) options.push(chosen);
  menu.replaceChildren(menu.options[0], ...options);
  menu.value = chosen.value;
}

function summarize(ofOutcome) {
  const outcomes = commonest(cases.map((one) => one.outcome));
  const reasons = commonest(ofOutcome.flatMap((one) => one.reasons ?? []));
  offer($("outcome"), outcomes);
  offer($("reason"), reasons);
  $("outcomes").replaceChildren(...tallies($("outcome"), outcomes, cases.length));
  $("reasons").replaceChildren(...tallies($("reason"), reasons, ofOutcome.length));
  const outcome = shared[$("outcome").value];
  $("reasons-title").textContent = `Commonest reasons${outcome ? `: ${outcome}` : ""}`;
  const checks = Object.entries(CHECKS).map(([flag, words]) => {
    const count = cases.filter((one) => flagsOf(one).includes(flag)).length;
    const node = make("button.check", make("b", number(count)), " ", make("span", words));
    node.id = `check-${flag}`;
    return toggle(node, check === flag, () => (check = check === flag ? "" : flag));
  });
  $("checks").replaceChildren(...checks);
}

// The list

function update() {
  const [search, outcome, reason, order] = ["search", "outcome", "reason", "order"].map(
    (id) => $(id).value.trim().toLowerCase(),
  );
  const ofOutcome = cases.filter((one) => !outcome || one.outcome === +outcome);
  listed = ofOutcome.filter(
    (one) =>
      one.id.toLowerCase().includes(search) &&
      (!reason || one.reasons?.includes(+reason)) &&
      (!check || flagsOf(one).includes(check)),
  );
  const isExact = (one) => one.id.toLowerCase() === search;
  const isUnscored = (one) => typeof one.score !== "number";
  listed.sort((a, b) =>
    +order ? isUnscored(a) - isUnscored(b) || order * (a.score - b.score) : isExact(b) - isExact(a),
  );
  const isFiltered = Boolean(search || outcome || reason || check);
  document.body.classList.toggle("filtered", isFiltered);
  $("clear").hidden = !isFiltered;
  summarize(ofOutcome);
  $("cases").replaceChildren();
  showMore();
  if (listed.length === 1) open($("cases").firstChild);
}

function showMore() {
  const before = $("cases").children.length;
  const added = listed.slice(before, before + PAGE).map(entry);
  const count = before + added.length;
  $("cases").append(...added);
  $("more").hidden = count === listed.length;
  $("found").textContent = count
    ? `Showing ${number(count)} of ${number(listed.length)}`
    : "No case matches.";
  return added;
}

function entry(one) {
  const reasons = one.reasons?.map((reason) => shared[reason]).join(" · ");
  const node = make(
    "details.case",
    make(
      "summary",
      make("bdi.id", one.id || "(no id)"),
      make("span.outcome", make("bdi", shared[one.outcome])),
      make("span.score", make("b", one.figure), " ", shared[one.of]),
      make("bdi.hint", reasons ?? one.error),
    ),
  );
  node.draw = () => node.children[1] ?? node.append(body(one));
  // On the click, and not on the later "toggle", so that an empty case never shows.
  node.firstChild.onclick = () => void node.draw();
  node.ontoggle = () => reveal(node.querySelector(".sequence li:not(.untold)"));
  return node;
}

/** Only a long sequence scrolls: the page itself must stay still under the pointer. */
function reveal(row) {
  if (row) row.parentNode.scrollTop = row.offsetTop - 80;
}

function open(node) {
  node.draw();
  node.open = true;
}

// One case

function body(one) {
  if (one.error !== undefined) return make("div.body", make("p.text", one.error));
  const sides = shared[one.sides];
  const rows = one.bars?.map((bar) => barRow(bar, sides)) ?? one.segments.map((segment) => segmentRow(segment, sides));
  const pieces = one.text.map((piece) => (Array.isArray(piece) ? statement(piece, rows) : piece));
  const notes = [
    !flagsOf(one).includes("checked") && "This text has not passed the check.",
    flagsOf(one).includes("fallback") && "The fallback wrote this text.",
  ];
  return make(
    "div.body",
    make("p.text", pieces),
    notes.map((note) => note && make("p.note", note)),
    one.bars ? chart(rows, sides) : sequence(rows, sides, shared[one.query]),
    rows.some((row) => row.matches(".uncertain")) &&
      make("p.note", "Striped: a second check did not confirm this factor."),
    one.memory && memory(one.memory),
  );
}

function statement([words, ...places], rows) {
  const node = make("mark", words);
  const own = places.map((place) => rows[place]);
  const light = (isOn) => () => [node, ...own].forEach((one) => one.classList.toggle("lit", isOn));
  node.tabIndex = 0;
  node.classList.toggle("minus", own[0].matches(".minus"));
  for (const one of [node, ...own]) {
    one.addEventListener("pointerenter", light(true));
    one.addEventListener("pointerleave", () => light(document.activeElement === node)());
  }
  node.onblur = light(false);
  node.onfocus = light(true);
  for (const event of ["focus", "pointerenter"]) node.addEventListener(event, () => reveal(own[0]));
  return node;
}

function weighed(name, length, part, ...children) {
  const node = make(`${name}.${shared[part]}${length < 0 ? ".minus" : ""}`, ...children);
  return sized(node, Math.abs(length) / 100);
}

function bar(length, sides) {
  const words = `${sides[+(length > 0)]}, ${Math.abs(length)}% of the longest bar`;
  return described(make("span.bar", make("i")), length ? words : "almost no effect");
}

function barRow([column, value, length, part, standing], sides) {
  const [label, ...spread] = shared[column];
  const name = make("span.name", make("bdi", label), " ", make("bdi.value", shared[value]));
  return weighed("li", length, part, name, bar(length, sides), beside(standing, ...spread));
}

/** A value against the background. A saved record has no histogram, only the percentile. */
function beside(standing, counts, low = "lowest", high = "highest") {
  if (standing === null) return make("span.spread");
  if (!Array.isArray(standing)) {
    const [size, words] = shared[standing];
    return make("span.spread", sized(make("span.share"), size / 100), make("small", `${words} have this`));
  }
  const [percentile, place] = standing;
  const tallest = Math.max(...counts);
  const bins = counts.map((count) => sized(make("i"), count / tallest));
  const histogram = sized(make("span.histogram", bins), place / 100);
  described(histogram, `higher than about ${percentile}% of cases`);
  return make("span.spread", histogram, make("small", make("span", low), make("span", high)));
}

function chart(rows, [minus, plus]) {
  const isCompared = rows.some((row) => row.lastChild.hasChildNodes());
  const sides = make("span.sides", make("span.minus", minus && "← ", make("bdi", minus)), make("span", make("bdi", plus), " →"));
  const head = make("div.head", make("span", "Factor"), sides, make("span", isCompared && "Among other cases"));
  return make("figure.chart", head, make("ol", rows));
}

function segmentRow([text, length, part], sides) {
  return weighed("li", length, part, make("bdi", shared[text]), bar(length, sides));
}

function sequence(rows, [minus, plus], query) {
  const key = make("span.sides", minus && make("span.minus", "← ", minus), make("span", plus, minus && " →"));
  const list = make("ol", rows);
  const head = make("div.head", make("bdi", query ?? "The sequence"), key);
  return rows.length && make(`figure.sequence${minus ? "" : ".unsigned"}`, head, list);
}

function memory([cells, writes, reads]) {
  const picture = (kind, title, key) => {
    const lines = shared[key].flatMap(([label, digits]) => [
      make("small", label),
      make("span.cells", [...digits].map((digit) => sized(make("i"), digit / 9))),
    ]);
    const grid = described(make(`div.${kind}`, lines), `${title}, over ${number(cells)} memory cells`);
    return [make("div.head", title), grid];
  };
  return make(
    "figure.memory",
    picture("writes", "What the network wrote to its memory", writes),
    picture("reads", "What it read back to answer", reads),
    make("p.note", `Left to right: the ${number(cells)} cells in use. A stronger colour is a larger weight.`),
  );
}

// The start

if (target) document.title = document.querySelector("h1").textContent = `Reasons: ${target}`;
$("count").textContent =
  total > cases.length
    ? `The first ${number(cases.length)} of ${number(total)} cases. Save an .html file to see them all.`
    : `${number(total)} ${total === 1 ? "case" : "cases"}, and why the model predicts what it does`;
$("order").disabled = !cases.some((one) => typeof one.score === "number");
$("filters").oninput = update;
$("filters").onsubmit = (event) => event.preventDefault();
$("more").onclick = () => showMore()[0].firstChild.focus();
$("clear").onclick = () => {
  check = $("search").value = $("outcome").value = $("reason").value = "";
  update();
  $("search").focus();
};
addEventListener("beforeprint", () => {
  const closed = [...$("cases").children].filter((node) => !node.open);
  closed.forEach(open);
  addEventListener("afterprint", () => closed.forEach((node) => (node.open = false)), { once: true });
});
update();
if (listed.length) open($("cases").firstChild);
