// Lists the cards that cards.py makes.

const PAGE_SIZE = 25;
const LONG_PROMPT = 360;
const TONES = ["bad", "doubtful", "unjudged", "neutral", "good"];
const LABELS = ["contradicted", "unsupported", "supported"]; // worst first

const setup = JSON.parse(byId("setup").textContent);
const packed = byId("cards").textContent;
const entries = packed.startsWith("[") ? JSON.parse(packed) : await inflated(packed);
const passages = new Map(entries.filter(Array.isArray).map(([number, text]) => [number, new Searchable(text)]));
const cards = entries.filter((entry) => !Array.isArray(entry)).map((card) => ({
  id: "", outcome: "", prompt: "", reason: "", pieces: [], claims: [], gold: [], scores: {}, fields: {}, ...card,
  sources: card.sources.map((number) => passages.get(number)),
}));
const titles = new Map(Object.entries(setup.titles));
const thousands = (count) => count.toLocaleString("en");
const spaced = (name) => name.replaceAll("_", " ");

function inflated(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

// One item

const quotation = (place, contents) => element("blockquote", "", element("cite", "", place), contents);

function verdictOn(card, number) {
  const claim = card.claims[number];
  const words = claim.statement ?? card.pieces.filter(([, numbers]) => numbers.includes(number)).map(([text]) => text).join("");
  const nearest = claim.label === "unsupported" ? "Nearest: " : "";
  const quotes = claim.evidence.map(([text, place, cells]) => quotation(nearest + place,
    cells ? element("div", "cells", cells.map(([name, value]) => element("div", "", element("small", "", name), value))) : text));
  return element("div", "verdict",
    element("span", `badge ${claim.label}`, spaced(claim.label)), words,
    claim.score !== undefined && element("span", "aside", ` (support\u00a0${claim.score.toFixed(2)})`),
    claim.reason && element("p", "aside", claim.reason),
    quotes.length ? quotes : element("p", "aside", "No evidence was quoted."));
}

function responseOf(card, evidence) {
  const response = element("div", "response");
  response.dir = "auto";
  let stretch = response, previous = "";
  for (const [text, numbers, isMarked] of card.pieces) {
    const claims = numbers.filter((number) => card.claims[number].label !== "no_claim");
    if (String(claims) !== previous) {
      stretch = claims.length ? response.appendChild(claimButton(card, claims, evidence)) : response;
    }
    previous = String(claims);
    stretch.append(isMarked ? element("mark", "", text) : text);
  }
  return response;
}

function claimButton(card, numbers, evidence) {
  const label = LABELS.find((each) => numbers.some((number) => card.claims[number].label === each));
  const button = element("span", `claim ${label}`);
  Object.assign(button, { tabIndex: 0, title: `${label}: click for the evidence` });
  button.setAttribute("role", "button"); // a real button would not wrap with the text
  button.setAttribute("aria-expanded", false);
  button.onclick = () => {
    const opens = button.getAttribute("aria-expanded") === "false";
    for (const each of button.parentNode.querySelectorAll(".claim")) each.setAttribute("aria-expanded", opens && each === button);
    evidence.replaceChildren(...(opens ? numbers.map((number) => verdictOn(card, number)) : []));
    evidence.scrollIntoView({ block: "nearest" });
  };
  button.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    button.click();
  };
  return button;
}

function fold(title, contents) {
  const details = element("details", "", element("summary", "", title));
  details.addEventListener("toggle", () => details.append(element("div", "", contents())), { once: true });
  return details;
}

function claimNumbers(card, labels) {
  return [...card.claims.keys()].filter((number) => labels.includes(card.claims[number].label));
}

function article(card) {
  const evidence = element("div", "evidence");
  const letters = [...card.prompt], isLong = letters.length > LONG_PROMPT, half = LONG_PROMPT / 2;
  const prompt = isLong ? `${letters.slice(0, half).join("")} … ${letters.slice(-half).join("")}` : card.prompt;
  const threshold = setup.thresholds[card.fields.language] ?? setup.thresholds[""];
  const scores = Object.entries(card.scores).map(([name, score]) =>
    `${spaced(name)} ${name === "risk" ? riskText(score, card.tone === "bad", threshold) : score.toFixed(2)}`);
  const claims = claimNumbers(card, LABELS), fields = Object.entries(card.fields);
  const { name, control } = card.fields, isNamed = name && control && setup.noun === "item"; // a row's fields are the user's
  const kind = isNamed ? `${control === "yes" ? "real" : "made-up"} name` : control === "yes" && "control";
  const node = element("article", "",
    element("header", "",
      element("span", `badge ${card.tone}`, card.outcome), element("span", "id", card.id),
      kind && element("span", "kind", kind), element("span", "scores", scores.join(" · "))),
    prompt && element("p", isLong ? "prompt long" : "prompt", prompt),
    responseOf(card, evidence), evidence,
    card.gold.length > 0 && element("p", "aside", "Expected: ", element("b", "", card.gold.join("; "))),
    card.reason && element("p", "aside reason", card.reason),
    element("div", "hits"),
    element("div", "folds",
      claims.length > 0 && fold(`Claims and evidence (${claims.length})`, () => claims.map((each) => verdictOn(card, each))),
      card.sources.length > 0 && fold("Source", () => card.sources.map(({ text }, at) => quotation(`passage ${at + 1}`, text))),
      (isLong || card.prompt.includes("\n")) && fold("Whole prompt", () => element("blockquote", "", card.prompt)),
      fields.length > 0 && fold("Details", () =>
        element("dl", "", fields.flatMap(([name, text]) => [element("dt", "", spaced(name)), element("dd", "", text)])))));
  node.lang = card.fields.language ?? setup.languages[card.benchmark] ?? "";
  node.querySelector(".hits").append(...hits(card, folded(textNodes(node).map((each) => each.data).join(""))));
  return node;
}

// Where each word of the search stands in the source, or in whatever else is folded away if it is not `inView`.
function hits(card, inView) {
  const found = [];
  for (const word of words) {
    if (found.some((each) => folded(each.lastChild.data).includes(word))) continue;
    const at = card.sources.findIndex((source) => source.has(word));
    if (at >= 0) found.push(quotation(`found in passage ${at + 1}`, card.sources[at].around(word)));
    else if (!inView.includes(word)) found.push(quotation("found", ownText(card).around(word)));
  }
  return found;
}

// The list

const FILTERS = {
  benchmark: { values: (card) => [card.benchmark], name: (value) => titles.get(value) ?? value },
  outcome: { values: (card) => [card.outcome], name: (value) => value },
  label: {
    values: (card) => LABELS.filter((label) => card.claims.some((claim) => claim.label === label)),
    name: (value) => `With ${value} claims`,
  },
  group: {
    values: (card) => setup.facets.filter((facet) => facet in card.fields).map((facet) => `${facet}: ${card.fields[facet]}`),
    name: spaced,
  },
};

function ownText(card) {
  return card.ownText ??= new Searchable([
    card.id, card.prompt, card.pieces.map(([text]) => text).join(""), card.reason, card.gold, Object.values(card.fields),
    card.claims.map((claim) => [claim.statement, claim.reason, claim.evidence.map(([text]) => text)]),
  ].flat(3).filter(Boolean).join("\n"));
}

function comparison(order) {
  if (order === "run") return () => 0;
  if (order === "worst") {
    return (a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone) || (b.scores.risk ?? 0) - (a.scores.risk ?? 0);
  }
  const sign = order[0] === "+" ? 1 : -1;
  const key = (card) => sign * (card.scores[order.slice(1)] ?? 2 * sign); // with no score, last
  return (a, b) => key(a) - key(b);
}

const controls = [...byId("controls").children];
let matches = [], words = [];

function update(count = PAGE_SIZE) {
  words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const chosen = Object.entries(FILTERS).map(([id, filter]) => [filter, byId(id).value]).filter(([, value]) => value);
  matches = cards
    .filter((card) => chosen.every(([filter, value]) => filter.values(card).includes(value)))
    .filter((card) => words.every((word) => [ownText(card), ...card.sources].some((each) => each.has(word))))
    .sort(comparison(byId("order").value));
  byId("list").replaceChildren();
  showMore(count);
}

function showMore(count) {
  const list = byId("list");
  list.append(...matches.slice(list.children.length, list.children.length + count).map(article));
  const shown = list.children.length < matches.length ? `, the first ${thousands(list.children.length)} shown` : "";
  byId("count").textContent = `${thousands(matches.length)} of ${thousands(cards.length)} ${setup.noun}s${shown}`;
  byId("more").hidden = !shown;
  // For Back and reload. A browser would fill the controls in again by itself, but only after the list is drawn.
  history.replaceState({ values: controls.map((each) => each.value), count: list.children.length }, "");
}

for (const [id, filter] of Object.entries(FILTERS)) {
  const counts = new Map();
  for (const value of cards.flatMap(filter.values)) counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const [value, count] of [...counts].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))) {
    byId(id).add(new Option(`${filter.name(value)} (${thousands(count)})`, value));
  }
  byId(id).hidden = [...counts.values()].every((count) => count === cards.length);
}
for (const name of new Set(cards.flatMap((card) => Object.keys(card.scores)))) {
  byId("order").append(new Option(`Lowest ${spaced(name)}`, `+${name}`), new Option(`Highest ${spaced(name)}`, `-${name}`));
}
byId("legend").hidden = !cards.some((card) => card.claims.length);
byId("controls").addEventListener("input", () => update());
new MutationObserver(() => highlight(byId("list").children, words)).observe(byId("list"), { childList: true, subtree: true });
byId("more").onclick = () => showMore(4 * PAGE_SIZE);

for (const shortcut of document.querySelectorAll("button[data-benchmark]")) {
  shortcut.onclick = () => {
    for (const id of ["search", ...Object.keys(FILTERS)]) byId(id).value = shortcut.dataset[id] ?? "";
    update();
    byId("items").scrollIntoView();
  };
}
// In a notebook's frame, a plain link would load the notebook itself.
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.onclick = (event) => {
    event.preventDefault();
    byId(link.getAttribute("href").slice(1)).scrollIntoView();
  };
}

// Paper cannot be clicked, so it gets every breakdown and the evidence for each claim at fault.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".breakdown:not([open]), .breakdown details:not([open])");
  const panels = document.querySelectorAll("#list .evidence");
  for (const details of closed) details.open = true;
  panels.forEach((panel, at) =>
    panel.replaceChildren(...claimNumbers(matches[at], LABELS.slice(0, 2)).map((each) => verdictOn(matches[at], each))));
  addEventListener("afterprint", () => {
    for (const details of closed) details.open = false;
    for (const panel of panels) panel.replaceChildren();
  }, { once: true });
});

history.state?.values.forEach((value, at) => {
  const control = controls[at];
  control.value = value;
  if (control.selectedIndex < 0) control.selectedIndex = 0; // the report was written again, without that choice
});
update(Math.max(history.state?.count ?? 0, PAGE_SIZE));
