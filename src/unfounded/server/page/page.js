// What was pasted only ever enters the page as a text node.
"use strict";

const [form, result, verdict, marked, claims] = ["form", "result", "verdict", "marked", "claims"].map((id) =>
  document.getElementById(id),
);
const UNCHECKED = { refused: "The answer is a refusal.", empty: "The answer is empty." };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function withMarks(response, checked) {
  const characters = Array.from(response); // offsets count code points, and JavaScript's strings do not
  const parts = [];
  let at = 0;
  for (const span of checked.spans) {
    const start = Math.max(span.start, at);
    if (start >= span.end) continue;
    const claim = checked.claims.find((each) => each.start <= start && start < each.end);
    const mark = element("mark", claim?.label ?? "", characters.slice(start, span.end).join(""));
    mark.title = span.kind;
    parts.push(characters.slice(at, start).join(""), mark);
    at = span.end;
  }
  return [...parts, characters.slice(at).join("")];
}

function claimItem(claim) {
  const quotes = claim.evidence.map((each) => `${claim.label === "unsupported" ? "Nearest" : "Source"}: “${each.text}”`);
  const notes = [claim.reason, ...quotes].filter(Boolean).map((note) => element("small", "", note));
  return element("li", "", element("span", `badge ${claim.label}`, claim.label), " ", claim.text, ...notes);
}

function show(response, checked) {
  if (checked.status !== "ok") {
    verdict.replaceChildren(checked.error?.message ?? UNCHECKED[checked.status]);
    return;
  }
  const [tone, word] = checked.hallucinated ? ["bad", "hallucinated"] : ["good", "not flagged"];
  verdict.replaceChildren(element("span", `badge ${tone}`, word), ` risk ${checked.risk.toFixed(2)}`);
  marked.replaceChildren(...withMarks(response, checked));
  claims.replaceChildren(...checked.claims.filter((claim) => claim.label !== "no_claim").map(claimItem));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { token, ...row } = Object.fromEntries(new FormData(form));
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token.trim()}` }) };
  const button = form.querySelector("button");
  button.disabled = true;
  result.hidden = false;
  verdict.replaceChildren("Checking…");
  marked.replaceChildren();
  claims.replaceChildren();
  try {
    const reply = await fetch("v1/check", { method: "POST", headers, body: JSON.stringify(row) });
    const body = await reply.json();
    if (reply.ok) show(row.response, body);
    else verdict.replaceChildren(body.detail[0].msg ?? body.detail);
  } catch {
    verdict.replaceChildren("The server did not answer. Is it still running?");
  } finally {
    button.disabled = false;
  }
});
