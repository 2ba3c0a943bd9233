// Ties the parts together, and draws the page.

function update(count) {
  const { found, isExact } = selection();
  $("clear").hidden = !["search", ...MENUS].some((id) => $(id).value);
  summarize();
  showList(found, count);
  if (isExact || found.length === 1) openCase(0);
}

/** For Back. A browser's own memory of the controls comes too late for the list, so it is off. */
function remember() {
  const controls = CONTROLS.map((id) => [id, $(id).value]);
  history.replaceState({ controls, count: entries().length, open: openPlace() }, "");
}

function restore({ controls = [], count = 0, open = 0 }) {
  for (const [id, value] of controls) {
    $(id).value = value;
    if ($(id).selectedIndex < 0) $(id).selectedIndex = 0; // the file has since been saved anew
  }
  update(Math.max(count, AT_A_TIME));
  openCase(open);
}

const isOnlyStory = stories.length > 0 && !cases.length;
document.body.classList.toggle("only-story", isOnlyStory);
$("stories").replaceChildren(...stories.map(story));
document.title = [isOnlyStory ? "How the model behaves" : "Reasons", target].filter(Boolean).join(": ");
$("title").replaceChildren(...english(document.title).flat());
$("count").textContent =
  total > cases.length
    ? `The first ${number(cases.length)} of ${number(total)} cases. Save an .html file to see them all.`
    : `${number(total)} ${total === 1 ? "case" : "cases"}, and why the model predicts what it does`;
fillMenu("outcome");
fillMenu("reason");
$("order").disabled = !cases.some(isScored);

$("filters").oninput = () => update();
$("more").onclick = () => showMore()[0].firstChild.focus();
$("clear").onclick = () => {
  for (const id of ["search", ...MENUS]) $(id).value = "";
  update();
  $("search").focus();
};
$("print").onclick = () => {
  openCase(-1);
  print();
};
for (const event of ["input", "click"]) addEventListener(event, remember);
addEventListener("beforeprint", drawSheets);
addEventListener("afterprint", () => $("sheets").replaceChildren());

restore(history.state ?? {});
