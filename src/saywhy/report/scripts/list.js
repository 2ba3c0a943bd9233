// The list of cases. One at most is open, so that it is plain which of them will print.

const AT_A_TIME = 50;

let listed = [];

const entries = () => [...$("cases").children];
const openPlace = () => entries().findIndex((node) => node.open);

function showList(some, count = AT_A_TIME) {
  listed = some;
  $("cases").replaceChildren();
  showMore(count);
}

/** Gives the entries that it added. */
function showMore(most = AT_A_TIME) {
  const before = entries().length;
  const added = listed.slice(before, before + most).map(entry);
  const count = before + added.length;
  $("cases").append(...added);
  $("more").hidden = count === listed.length;
  $("found").textContent = count ? `Showing ${number(count)} of ${number(listed.length)}` : "No case matches.";
  $("print").textContent = `Print these ${number(count)}`;
  $("print").hidden = count < 2;
  return added;
}

function entry(one) {
  const reasons = reasonsOf(one).map((reason, place) => [place && " · ", make("bdi", reason)]);
  const words = one.error ?? one.asked;
  const summary = make("summary", heading(one), make("span.hint", words ? english(words) : reasons));
  const node = make("details.case", summary);
  summary.onclick = (event) => {
    event.preventDefault();
    const { top } = summary.getBoundingClientRect();
    openCase(node.open ? -1 : entries().indexOf(node));
    scrollBy(0, summary.getBoundingClientRect().top - top); // a case above it may have closed
  };
  return node;
}

/** By its place in the list. With -1, none is open. */
function openCase(place) {
  for (const node of entries()) {
    node.open = false;
    node.children[1]?.remove();
  }
  const node = entries()[place];
  if (!node) return;
  const button = make("button.link", "Print this case");
  button.onclick = () => print();
  node.append(make("div.body", account(listed[place]), button));
  node.open = true;
  reveal(node.querySelector(".strongest"));
}
