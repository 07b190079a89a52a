import { request } from "./api.js";
import { Conversation } from "./conversation.js";
import { showMind } from "./mind.js";

const NOISE_NAMES = ["none", "slight", "poor line", "bad line", "awful line"];
const find = (id) => document.getElementById(id);

const agent = await request("agent").catch((error) => {
  find("about").textContent = error.message;
  throw error;
});
document.title = `${agent.name} · askwell`;
find("task").textContent = agent.name;
find("about").textContent = `${agent.strategy} strategy`;

const conversation = new Conversation(find("conversation"), { speech: agent.speech, selectable: true });
conversation.addEventListener("select", ({ detail }) => showMind(find("mind"), detail.why));
conversation.addEventListener("reply", () => (sessionStorage.conversation = conversation.id));
conversation.addEventListener("end", () => find("new").focus({ preventScroll: true }));

function setNoise() {
  conversation.noise = find("noise").valueAsNumber;
  find("noise-name").value = NOISE_NAMES[Math.round(conversation.noise * (NOISE_NAMES.length - 1))];
  find("noise").setAttribute("aria-valuetext", find("noise-name").value);
}

async function begin(id) {
  try {
    await (id ? conversation.resume(id).catch(() => conversation.start()) : conversation.start());
    conversation.input.focus({ preventScroll: true });
  } catch (error) {
    conversation.complain(error);
  }
}

find("noise").addEventListener("input", setNoise);
find("new").addEventListener("click", () => begin());
setNoise();
begin(sessionStorage.conversation);
