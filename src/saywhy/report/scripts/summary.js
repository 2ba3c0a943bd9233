// The counts above the list. Each is of the cases that a click on it lists.

const MOST_TALLIES = 5;
const CHECKS = {
  checked: "passed the check",
  opposed: "had a reason that the model opposed",
  fallback: "came from the fallback",
};

function summarize() {
  const outcome = $("outcome").value;
  $("reasons-title").replaceChildren("Commonest reasons", ...(outcome ? [": ", make("bdi", outcome)] : []));
  $("outcomes").replaceChildren(...tallies("outcome"));
  $("reasons").replaceChildren(...tallies("reason"));
  $("checks").replaceChildren(...checks());
}

/** Every choice is counted, even at 0, so that the panels keep their height while one types. */
function counted(menu, some) {
  const counts = new Map([...$(menu).options].slice(1).map(({ value }) => [value, 0]));
  for (const choice of some.flatMap(CHOICES_OF[menu])) counts.set(choice, counts.get(choice) + 1);
  return counts;
}

/** The commonest choices of a menu, and the chosen one however rare it is. */
function tallies(menu) {
  const some = passing(menu);
  const ranked = [...counted(menu, some)].sort((a, b) => b[1] - a[1]);
  const chosen = $(menu).value;
  const shown = ranked.filter(([choice], place) => place < MOST_TALLIES || choice === chosen);
  const items = shown.map(([choice, count]) => {
    const bar = sized(make("i"), count && count / some.length);
    return chooser(menu, choice, make("button.tally", make("bdi", choice), make("b", number(count)), bar));
  });
  const more = ranked.length - shown.length;
  return [...items, make("li.note", more ? `and ${number(more)} more in the menu` : !items.length && "None")];
}

function checks() {
  const counts = counted("check", passing("check"));
  return Object.entries(CHECKS).map(([flag, words]) => {
    const count = number(counts.get(flag));
    return chooser("check", flag, make("button.check", make("b", count), " ", make("span", words)));
  });
}

/** A button that sets a menu, or clears it again. */
function chooser(menu, choice, button) {
  const isChosen = $(menu).value === choice;
  button.id = `${menu}-${choice}`;
  button.setAttribute("aria-pressed", isChosen);
  button.onclick = () => {
    $(menu).value = isChosen ? "" : choice;
    $(menu).dispatchEvent(new Event("input", { bubbles: true }));
    $(button.id)?.focus(); // it has been drawn anew
  };
  return make("li", button);
}
