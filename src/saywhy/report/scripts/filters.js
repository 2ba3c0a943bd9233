// Which cases are listed, and in what order. The controls hold the whole choice.

const CONTROLS = ["search", "outcome", "reason", "check", "order"];

/** By the id of a menu: the choices in it that list a case. */
const CHOICES_OF = { outcome: (one) => [shared[one.outcome]], reason: reasonsOf, check: flagsOf };
const MENUS = Object.keys(CHOICES_OF);

/** Without what a reader cannot see or easily type. Upper case also joins ı to i, and ß to ss. */
function folded(id) {
  const bare = id.normalize("NFKD").replace(/[\u0300-\u036f\p{Cf}]/gu, "");
  return bare.toUpperCase().replace(/\s+/g, " ").trim();
}

const foldedId = (one) => (one.foldedId ??= folded(one.id));

/** The cases that pass the search and the menus. Leave one menu out to count its own choices. */
function passing(leftOut) {
  const search = folded($("search").value);
  const chosen = MENUS.filter((menu) => menu !== leftOut && $(menu).value).map((menu) => [menu, $(menu).value]);
  return cases.filter(
    (one) =>
      (!search || foldedId(one).includes(search)) &&
      chosen.every(([menu, choice]) => CHOICES_OF[menu](one).includes(choice)),
  );
}

/** 2 if the search is a case's id, 1 if it is once both are folded, and else 0. */
function exactness(typed) {
  const search = folded(typed);
  return (one) => (search && foldedId(one) === search ? 1 + (one.id === typed) : 0);
}

/** The cases to list, and whether the first was asked for by its id. That leads in any order. */
function selection() {
  const [exact, order] = [exactness($("search").value), +$("order").value];
  const byScore = (a, b) => order && (isScored(b) - isScored(a) || order * (a.score - b.score));
  const found = passing().sort((a, b) => exact(b) - exact(a) || byScore(a, b));
  return { found, isExact: found.slice(0, 1).some(exact) };
}

/** In alphabetical order, so that a long menu can be searched by typing. */
function fillMenu(menu) {
  const choices = [...new Set(cases.flatMap(CHOICES_OF[menu]))];
  choices.sort(new Intl.Collator("en", { numeric: true }).compare);
  const options = document.createDocumentFragment();
  for (const choice of choices) options.append(new Option(choice, choice));
  $(menu).append(options);
}
