const [form, result, verdict, turns] = ["form", "result", "verdict", "turns"].map(byId);
const UNCHECKED = {
  ok: "no statement of fact was found.",
  refused: "the answer declines to answer.",
  empty: "the answer has no words.",
};
const SPEAKERS = {
  user: "user|human|customer|you|사용자|고객",
  assistant: "assistant|ai|bot|agent|chatgpt|claude|gemini|어시스턴트|챗봇|상담원",
  tool: "tool|도구",
};
const SPEAKER = new RegExp(`^#* ?\\**(${Object.values(SPEAKERS).join("|")})(?: said)?\\** ?[:：]\\**`, "im");

class Fault extends Error {}

// What is sent

function conversationOf(text) {
  if (/^\s*(\{|\[\s*[{[])/.test(text)) {
    try {
      const logged = JSON.parse(text);
      return logged.messages ? logged : { messages: logged };
    } catch (error) {
      throw new Fault(`the conversation starts as JSON, but is not valid JSON (${error.message}).`);
    }
  }
  const [before, ...parts] = text.split(SPEAKER).map((part) => part.trim());
  const messages = before ? [{ role: "system", content: before.replace(/^(system|시스템) ?[:：] */i, "") }] : [];
  for (let at = 0; at < parts.length; at += 2) {
    const role = Object.keys(SPEAKERS).find((each) => SPEAKERS[each].split("|").includes(parts[at].toLowerCase()));
    messages.push({ role, content: parts[at + 1] });
  }
  if (messages.some(({ role }) => role === "assistant")) return { messages };
  throw new Fault("no reply was found. Start each message on a new line, with “User:” or “Assistant:”.");
}

async function ask(signal) {
  const { kind, token = "", messages, documents, ...answer } = Object.fromEntries(new FormData(form));
  const row = kind === "answer" ? answer : { ...conversationOf(messages), ...(documents?.trim() && { source: documents }) };
  if (/[^!-~]/.test(token.trim())) {
    throw new Fault("a token has only ASCII letters, digits and signs, and no space. Check the keyboard's language, or paste it again.");
  }
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token.trim()}` }) };
  const reply = await fetch("v1/check", { method: "POST", headers, body: JSON.stringify(row), signal });
  if (reply.status === 401) throw new Fault("that is not this server's token. Ask whoever started the server for its UNFOUNDED_TOKEN.");
  const body = await reply.json();
  if (!reply.ok || body.error) throw new Fault(body.error?.message ?? body.detail[0].msg ?? body.detail);
  const thresholds = await (await fetch("page.json", { signal })).json();
  return { ...body, text: row.response, threshold: thresholds[body.details.language] ?? thresholds[""] };
}

// What is shown

function withMarks({ text, spans, claims }) {
  const characters = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const parts = [];
  let at = 0;
  for (const span of spans) {
    const start = Math.max(span.start, at);
    if (start >= span.end) continue;
    const claim = claims.find((each) => each.start <= start && start < each.end);
    const mark = element("mark", claim?.label, characters.slice(start, span.end).join(""));
    mark.title = span.kind;
    parts.push(characters.slice(at, start).join(""), mark);
    at = span.end;
  }
  return Object.assign(element("p", "marked", parts, characters.slice(at).join("")), { dir: "auto" });
}

function claimItem(claim) {
  const lead = claim.label === "unsupported" ? "Nearest" : "Source";
  const quotes = claim.evidence.toSorted((a, b) => a.passage - b.passage || a.start - b.start); // a header above its row
  const notes = [claim.reason, ...quotes.map((each) => `${lead}: “${each.text}”`)].filter(Boolean);
  return element("li", "", element("span", `badge ${claim.label}`, claim.label), " ",
    claim.path ? claim.statement : claim.text, notes.map((note) => element("small", "", note)));
}

const judgedClaims = (turn) => turn.claims.filter((claim) => claim.label !== "no_claim");

function turnParts(turn) {
  const isOfConversation = "message" in turn;
  return [
    turn.asked && element("p", "asked", element("small", "", "User"), turn.asked),
    isOfConversation && element("small", "speaker", turn.tool ? `Call of ${turn.tool}` : "Assistant"),
    withMarks(turn),
    element("ol", "claims", judgedClaims(turn).map(claimItem)),
  ].filter(Boolean);
}

function riskMeaning({ threshold, details: { yardstick, calibrated } }) {
  const meaning = yardstick ? "how unlike the source the answer is" : "the estimated chance that anything said is unfounded";
  const caveat = calibrated === false ? " In this language it only ranks answers, and is no true chance." : "";
  return `Risk is ${meaning}, from 0 to 1. This server flags a risk of ${threshold} or more.${caveat}`;
}

function show(checked) {
  const all = checked.turns.length ? checked.turns : [checked];
  if (!checked.hallucinated && !all.flatMap(judgedClaims).length) return showUnchecked(UNCHECKED[checked.status]);
  const [tone, word] = checked.hallucinated ? ["bad", "hallucinated"] : ["good", "not flagged"];
  const risk = checked.risk === null ? [] : [
    ` risk ${riskText(checked.risk, checked.hallucinated, checked.threshold)}`, element("small", "", riskMeaning(checked)),
  ];
  const unread = (checked.details.unread ?? []).map((part) => element("p", "note", `Not read: ${part}`));
  display([element("span", `badge ${tone}`, word), ...risk], [...unread, ...all.flatMap(turnParts)]);
}

function showUnchecked(why) {
  display([element("b", "", "Nothing was checked:"), ` ${why}`]);
}

function display(headline, parts = []) {
  result.hidden = false;
  verdict.replaceChildren(...headline);
  turns.replaceChildren(...parts);
  result.scrollIntoView({ block: result.offsetHeight < 0.9 * innerHeight ? "nearest" : "start" });
}

// The form

let asking = new AbortController();

// A verdict, shown or still on its way, belongs to the text as it was.
function edited() {
  asking.abort();
  result.hidden = true;
  verdict.replaceChildren();
  turns.replaceChildren();
  for (const part of form.querySelectorAll("fieldset")) part.hidden = part.disabled = part.id !== form.elements.kind.value;
  byId("example").hidden = fields().some((field) => field.value); // it would replace the user's text
}

const fields = () => [...byId(form.elements.kind.value).elements];

form.addEventListener("input", edited);
byId("example").onclick = () => {
  for (const field of fields()) field.value = field.dataset.example ?? "";
  edited();
  form.requestSubmit();
};
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { signal } = (asking = new AbortController());
  byId("check").disabled = true;
  display(["Checking…"]);
  try {
    show(await ask(signal));
  } catch (error) {
    if (!signal.aborted) showUnchecked(error instanceof Fault ? error.message : "the server did not answer. Is it still running?");
  } finally {
    byId("check").disabled = false;
  }
});
