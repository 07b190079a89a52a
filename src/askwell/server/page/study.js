// A participant's way through a study. The server knows where they are; the browser keeps only their secret,
// and what they have typed or ticked but not yet sent.
import { request } from "./api.js";
import { Conversation } from "./conversation.js";
import { element } from "./dom.js";

const find = (id) => document.getElementById(id);
const main = document.querySelector("main");
const newSecret = () => crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
const secret = (localStorage.studySecret ??= newSecret());
let state = null;
let conversation = null;

/** Tell the server, and show where that leaves the participant. */
async function move(path, body = {}) {
  try {
    await show(await request(`study/${path}`, { secret, place: state?.place, ...body }));
    find("problem").textContent = "";
  } catch (error) {
    find("problem").textContent = error.message;
  }
}

async function show(next) {
  state = next;
  const { stage, setting } = state;
  document.title = `${state.name} · study`;
  find("name").textContent = state.name;
  find("calls").textContent = state.calls;
  const place = state.card ? ` · call ${state.place} of ${state.calls}` : "";
  find("progress").textContent = state.participant ? `Participant ${state.participant}${place}` : "";
  const notes = { typed: !setting.spoken, garbled: setting.garble, spoken: setting.spoken, recorded: setting.record };
  for (const [id, shown] of Object.entries({ ...notes, stopped: state.stopped })) find(id).hidden = !shown;
  if (state.card) showCard(state.card);
  if (stage === "questions") showQuestions(state.questions);
  if (state.call) await showCall();
  else conversation?.speaker.stop();

  main.dataset.stage = stage;
  for (const part of document.querySelectorAll("[data-stages]")) part.hidden = !part.dataset.stages.includes(stage);
  if (state.call) conversation.messages.scrollTop = conversation.messages.scrollHeight;
  if (stage !== "call") main.querySelector(".sheet:not([hidden]) h2").focus();
  else (setting.spoken ? conversation.talk : conversation.input).focus();
}

function showCard({ goals, note, today }) {
  const fact = ([label, value]) => [element("dt", {}, label), element("dd", {}, value)];
  const parts = goals.flatMap(({ title, facts }) => [element("h3", {}, title), element("dl", {}, facts.flatMap(fact))]);
  const day = today && ` Suppose that today is ${today}.`;
  find("card").replaceChildren(
    element("p", { class: "faint" }, "This is all that you want.", day),
    ...parts,
    element("p", {}, note),
  );
}

async function showCall() {
  const { spoken, garble } = state.setting;
  if (!conversation) {
    conversation = new Conversation(find("conversation"), { speech: spoken, typing: !spoken, aloud: spoken });
    conversation.noise = garble;
    conversation.addEventListener("end", () => state.stage === "call" && move("state"));
    conversation.addEventListener("reply", ({ detail }) => detail.turns || keep({ typed: conversation.input.value }));
    conversation.input.addEventListener("input", () => keep({ typed: conversation.input.value }));
  }
  if (conversation.id !== state.call) {
    conversation.input.value = draft().typed ?? "";
    await conversation.resume(state.call);
    const bubbles = conversation.messages.querySelectorAll(".caller .bubble");
    state.said.forEach((words, number) => words && bubbles[number].replaceChildren(words));
  }
  if (state.stopped) conversation.messages.querySelector(".ending")?.replaceChildren("The call was stopped.");
}

function showQuestions(questions) {
  const { answers = {} } = draft();
  const rows = Object.entries(questions).map(([name, words]) => {
    const choices = [1, 2, 3, 4, 5].map((value) => {
      const input = element("input", { type: "radio", name, value, required: "", checked: answers[name] === value });
      return element("label", {}, input, `${value}`);
    });
    const group = { class: "question", role: "radiogroup", "aria-label": words };
    return element("div", group, element("span", {}, words), element("div", { class: "scale" }, choices));
  });
  find("questions").replaceChildren(...rows);
}

function draft() {
  const kept = JSON.parse(localStorage.studyDraft ?? "{}");
  return kept.call === state.call ? kept : { call: state.call };
}

const keep = (changes) => (localStorage.studyDraft = JSON.stringify({ ...draft(), ...changes }));
const ticked = () => Object.fromEntries([...new FormData(find("ratings"))].map(([name, value]) => [name, +value]));

find("join").addEventListener("click", () => move("join"));
find("call").addEventListener("click", () => move("call"));
find("hang-up").addEventListener("click", async () => {
  if (!confirm("End this call now? You cannot go back to it.")) return;
  await request(`conversations/${state.call}/hangup`, {}).catch((error) => conversation.complain(error));
  conversation.id = null;
  await move("state");
});
find("ratings").addEventListener("change", () => keep({ answers: ticked() }));
find("ratings").addEventListener("submit", (event) => {
  event.preventDefault();
  move("answers", { answers: ticked() });
});
find("next").addEventListener("click", () => {
  localStorage.studySecret = newSecret();
  location.reload();
});
move("state");
