// What cases.py gathered. A case refers by number to whatever it may share with others.

const { target, total, shared, cases, stories } = JSON.parse($("data").textContent);

const flagsOf = (one) => shared[one.flags] ?? [];
const reasonsOf = (one) => one.reasons?.map((reason) => shared[reason]) ?? [];
const isScored = (one) => typeof one.score === "number";
