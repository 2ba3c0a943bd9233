// Printing draws sheets of its own, so it leaves the list as it was.

/** The open case alone. With none open, the summary and then each case that the list shows. */
function drawSheets() {
  const open = listed[openPlace()];
  const some = open ? [open] : listed.slice(0, entries().length);
  document.body.classList.toggle("alone", Boolean(open));
  $("sheets").replaceChildren(...some.map(sheet));
}

/** A sheet may be handed on by itself, so each has the title and the caveat. */
function sheet(one) {
  return make(
    "article",
    make("h1", english(document.title)),
    make("div.heading", heading(one)),
    make("div.body", account(one)),
    make("footer", $("caveat").textContent),
  );
}
