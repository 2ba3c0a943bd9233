// One case, as the list and the printer both show it.

function heading(one) {
  return [
    make("bdi.id", one.id || "(no id)"),
    make("span.outcome", make("bdi", shared[one.outcome])),
    one.figure ? make("span.score", make("b", english(one.figure)), " ", english(shared[one.of])) : make("span"),
  ];
}

/** Its text, and the figures that bear it out. */
function account(one) {
  if (one.error !== undefined) return make("p.text", english(one.error));
  const figure = one.bars ? chart(one) : sequence(one);
  const rows = figure?.querySelector("ol").children;
  const pieces = one.text.map((piece) => (Array.isArray(piece) ? statement(piece, rows) : english(piece)));
  return [
    one.asked && make("h2", english(one.asked)),
    make("p.text", pieces),
    !flagsOf(one).includes("checked") && make("p.note", "This text has not passed the check."),
    flagsOf(one).includes("fallback") && make("p.note", "The fallback wrote this text."),
    figure,
    one.memory && memory(one.memory),
  ];
}

/** Words that light up their rows of the figure, and are lit by them. */
function statement([words, ...places], rows) {
  const node = make("mark", english(words));
  const own = places.map((place) => rows[place]);
  const light = (isOn) => [node, ...own].forEach((one) => one.classList.toggle("lit", isOn));
  node.tabIndex = 0;
  node.classList.toggle("minus", own[0].matches(".minus"));
  for (const one of [node, ...own]) {
    one.addEventListener("pointerenter", () => light(true));
    one.addEventListener("pointerleave", () => light(document.activeElement === node));
  }
  node.onblur = () => light(false);
  node.onfocus = () => light(true);
  for (const event of ["focus", "pointerenter"]) node.addEventListener(event, () => reveal(own[0]));
  return node;
}

/** Only a long sequence scrolls: the page itself must stay still under the pointer. */
function reveal(row) {
  if (row) row.parentNode.scrollTop = row.offsetTop - 80;
}
