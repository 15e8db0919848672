// Everything that a user or a model wrote enters the page as a text node, never as markup.

const EXAMPLES = {
  "Inherit from other slots": [
    ["", "Please book the Lensfield Hotel for 3 people and 2 nights, from Saturday."],
    ["You are booked. Anything else?", "Yes, a table at Bedouin at 7:30 pm, same day and same number of people."],
    ["Your table is reserved.", "Great. I need a taxi from the hotel to the restaurant in time for the booking."],
  ],
  "Change of mind": [
    ["", "I want a moderately priced Thai restaurant in the west."],
    ["There is no Thai food in the west, I'm afraid.", "Then let's try Indian instead. What is the address?"],
  ],
};
const GATES = { none: "empty", dontcare: "any value", mentioned: "inherit", hit: "read" };

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const sameSlot = (a, b) => a.domain === b.domain && a.slot === b.slot;

let turns = [];
let queue = Promise.resolve();

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function track(system, user) {
  const response = await fetch("track?explain=true", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ system, user, session: turns.at(-1)?.session }),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  turns.push({ system, user, ...answer });
  byId("turns").append(turnView(turns.at(-1), turns.length - 1));
  byId("state").replaceChildren(...stateView(answer.state));
}

// One thing at a time, so that turns apply in the order in which they were sent.
function enqueue(work) {
  byId("problem").textContent = "";
  queue = queue.then(work).catch((error) => (byId("problem").textContent = error.message));
}

function clear() {
  turns = [];
  byId("turns").replaceChildren();
  byId("state").replaceChildren(...stateView({}));
}

function utteranceView(turn, number, speaker) {
  const letters = Array.from(turn[speaker]); // Offsets count code points.
  const sources = turn.changes
    .map((change) => change.source)
    .filter((source) => source?.turn === number && source.speaker === speaker && source.end - source.start < letters.length)
    .sort((a, b) => a.start - b.start);
  const line = element("p", `said ${speaker}`, element("b", "", speaker === "user" ? "User" : "System"));
  let at = 0;
  for (const { start, end } of sources) {
    if (start < at) continue;
    line.append(letters.slice(at, start).join(""), element("mark", "", letters.slice(start, end).join("")));
    at = end;
  }
  line.append(letters.slice(at).join(""));
  return line;
}

function slotView(slot, view, value, change) {
  const [gate, share] = Object.entries(view?.gates ?? { hit: 1 }).sort((a, b) => b[1] - a[1])[0];
  const pool = view?.pool ?? [];
  const best = Math.max(...pool.map((entry) => entry.probability));
  const entries = pool.map((entry) => {
    const chosen = gate === "mentioned" && entry.probability === best;
    const from = sameSlot(entry, slot) ? "its own" : `${entry.domain} ${entry.slot}`;
    return element("span", chosen ? "entry chosen" : "entry", `${chosen ? "✓ " : ""}${from}: ${entry.value}`);
  });
  const words = change?.source?.text ? `“${change.source.text}” in turn ${change.source.turn + 1} · ` : "";
  return element(
    "div",
    "row",
    element("span", "", `${slot.domain} ${slot.slot} = `, element("b", "", value ?? "(empty)"), change?.old ? ` (was ${change.old})` : ""),
    element("span", "", element("span", `gate ${gate}`, GATES[gate] ?? gate), ` ${percent(change?.confidence ?? share)}`),
    element("span", "note", words, entries.length ? "pool:" : "empty pool", ...entries),
  );
}

function turnView(turn, number) {
  const row = (slot, change) =>
    slotView(slot, turn.slots.find((view) => sameSlot(view, slot)), turn.state[slot.domain]?.[slot.slot], change);
  const kept = Object.entries(turn.state)
    .flatMap(([domain, slots]) => Object.keys(slots).map((slot) => ({ domain, slot })))
    .filter((slot) => !turn.changes.some((change) => sameSlot(change, slot)));
  const item = element("li", "");
  if (turn.system) item.append(utteranceView(turn, number, "system"));
  item.append(utteranceView(turn, number, "user"), ...turn.changes.map((change) => row(change, change)));
  if (!turn.changes.length) item.append(element("div", "note", "Nothing changed."));
  for (const [domain, slots] of Object.entries(turn.requests)) {
    item.append(element("div", "note", `Asks for the ${domain}'s ${slots.join(", ")}.`));
  }
  if (kept.length && turn.slots.length) {
    item.append(element("details", "", element("summary", "", `The rest of the state: ${kept.length} kept`), ...kept.map((slot) => row(slot))));
  }
  return item;
}

function stateView(state) {
  const parts = Object.entries(state).flatMap(([domain, slots]) => [
    element("h3", "", domain),
    element("dl", "", ...Object.entries(slots).flatMap(([slot, value]) => [element("dt", "", slot), element("dd", "", value)])),
  ]);
  return parts.length ? parts : [element("p", "note", "Empty. Open an example, or type what a user says.")];
}

for (const [name, example] of Object.entries(EXAMPLES)) {
  const button = element("button", "example", `Example: ${name.toLowerCase()}`);
  button.addEventListener("click", () =>
    enqueue(async () => {
      clear();
      for (const [system, user] of example) await track(system, user);
    }),
  );
  byId("clear").before(button);
}

byId("clear").addEventListener("click", () => {
  enqueue(clear);
  byId("user").focus();
});

byId("say").addEventListener("submit", (event) => {
  event.preventDefault();
  const [system, user] = [byId("system").value, byId("user").value];
  event.target.reset();
  byId("user").focus();
  enqueue(() =>
    track(system, user).catch((error) => {
      // What was typed comes back, so that it can be mended.
      byId("system").value ||= system;
      byId("user").value ||= user;
      throw error;
    }),
  );
});

clear();
