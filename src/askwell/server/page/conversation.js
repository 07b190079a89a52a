// A conversation, typed or spoken, drawn inside any element. It needs base.css and conversation.css.
import { newKey, request } from "./api.js";
import { element, percent } from "./dom.js";
import { holdToTalk, Speaker } from "./talk.js";

const ENDINGS = {
  done: "The call is finished.",
  handoff: "Handed over to a person.",
  cancelled: "The call was cancelled.",
  hangup: "The caller hung up.",
};

/**
 * Events, each with a reply as its `detail`: "reply" for a new one, "end" when it ends the call,
 * and, if `selectable`, "select" when the visitor picks one to look into.
 */
export class Conversation extends EventTarget {
  id = null;
  /** From 0 to 1: how badly the server garbles what is typed. */
  noise = 0;
  #queue = Promise.resolve();
  /** A turn that got no answer, and that the server may have taken all the same. */
  #lost = null;

  constructor(root, { speech = false, typing = true, aloud = false, selectable = false } = {}) {
    super();
    this.selectable = selectable;
    this.messages = element("div", { class: "messages", role: "log", "aria-label": "Messages", tabindex: 0 });
    this.problem = element("p", { class: "problem", role: "alert" });
    this.input = element("input", {
      type: "text",
      "aria-label": "Your message",
      placeholder: speech && matchMedia("(pointer: fine)").matches ? "Type, or hold space to talk" : "Type your answer",
      autocomplete: "off",
      enterkeyhint: "send",
      maxlength: 1000,
      hidden: !typing,
      "data-talk": "",
    });
    this.send = element("button", { class: "primary", hidden: !typing }, "Send");
    this.talk = element(
      "button",
      { type: "button", class: "talk", "aria-label": "Hold to talk", "aria-pressed": "false", hidden: !speech },
      element("span", {}, "Hold to talk"),
    );
    this.aloud = element("input", { type: "checkbox", checked: aloud });
    this.speaker = new Speaker(element("audio"));
    const form = element("form", {}, this.input, this.talk, this.send);
    const aloudLabel = element("label", { class: "aloud", hidden: !speech }, this.aloud, "Answer aloud");
    root.classList.add("conversation");
    root.replaceChildren(this.messages, this.problem, aloudLabel, form, this.speaker.audio);

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.input.value.trim()) this.#type(this.input.value.trim());
      this.input.value = "";
    });
    this.aloud.addEventListener("change", () => (this.aloud.checked ? this.#speak() : this.speaker.stop()));
    holdToTalk(this.talk, {
      onStart: () => this.speaker.stop(),
      onRecording: (recording) => this.#upload(recording),
      onError: (error) => this.complain(error),
    });
    this.#enable(false);
  }

  /** Begin a call. `options` are those of POST /conversations. */
  async start(options = {}) {
    const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const opening = await request("conversations", { timezone, ...options });
    this.#reset(opening.id);
    this.#receive(opening);
  }

  /** Show a call that has already begun, and carry it on. */
  async resume(id) {
    const { turns, ...last } = await request(`conversations/${id}`);
    const replies = await request(`conversations/${id}/replies`);
    this.#reset(id);
    replies.slice(0, -1).forEach((reply, number) => {
      const turn = turns[number]; // none comes before the reply to a hang-up
      this.#addAgent(reply);
      if (turn) this.#addCaller(turn.text || turn.words || turn.nbest?.[0]?.text || turn.dtmf || "…");
    });
    this.#receive(last);
  }

  complain(error) {
    this.problem.textContent = error.message;
  }

  #reset(id) {
    this.id = id;
    this.#lost = null;
    this.speaker.stop();
    this.messages.replaceChildren();
  }

  #type(text) {
    const path = this.noise ? `turns?noise=${this.noise}` : "turns";
    this.#take(path, { text }, text, () => (this.input.value ||= text));
  }

  #upload(recording) {
    this.aloud.checked = true;
    this.#take("audio", recording, "…", () => {});
  }

  /** Turns wait for each other, so that a quick typist's arrive in order. */
  #take(path, body, words, giveBack) {
    const { id } = this;
    this.#queue = this.#queue.then(async () => {
      if (id !== this.id) return;
      // Until a lost turn is answered, the visitor has not seen the question that a new one would answer.
      const turn = this.#lost ?? { path, body, words, key: newKey() };
      if (turn.words !== words) giveBack();
      const message = this.#addCaller(turn.words);
      this.#lost = null;
      this.messages.setAttribute("aria-busy", "true");
      try {
        const reply = await request(`conversations/${id}/${turn.path}`, turn.body, turn.key);
        if (id !== this.id) return;
        if (reply.heard) showHeard(message, reply.heard, turn.body instanceof Blob);
        this.#receive(reply);
      } catch (error) {
        if (!error.status && id === this.id) this.#lost = turn;
        message.remove();
        giveBack();
        this.complain(error);
      } finally {
        this.messages.removeAttribute("aria-busy");
      }
    });
  }

  #receive(reply) {
    this.problem.textContent = "";
    this.#select(this.#addAgent(reply), reply);
    this.#enable(!reply.outcome);
    if (reply.outcome) this.#add(element("p", { class: "ending" }, ENDINGS[reply.outcome]));
    if (this.aloud.checked) this.#speak();
    this.dispatchEvent(new CustomEvent("reply", { detail: reply }));
    if (reply.outcome) this.dispatchEvent(new CustomEvent("end", { detail: reply }));
  }

  #speak() {
    this.speaker.say(this.id).catch((error) => error.name !== "AbortError" && this.complain(error));
  }

  #addAgent(reply) {
    const bubble = element(this.selectable ? "button" : "p", { class: "bubble" }, reply.text);
    const message = this.#add(element("div", { class: "message agent" }, speakerName("Agent"), bubble));
    bubble.addEventListener("click", () => this.#select(message, reply));
    return message;
  }

  #addCaller(words) {
    const bubble = element("p", { class: "bubble" }, words);
    return this.#add(element("div", { class: "message caller" }, speakerName("You"), bubble));
  }

  #add(node) {
    this.messages.append(node);
    this.messages.scrollTop = this.messages.scrollHeight;
    return node;
  }

  #select(message, reply) {
    if (!this.selectable) return;
    this.messages.querySelector("[aria-current]")?.removeAttribute("aria-current");
    message.querySelector(".bubble").setAttribute("aria-current", "true");
    this.dispatchEvent(new CustomEvent("select", { detail: reply }));
  }

  #enable(on) {
    for (const control of [this.input, this.send, this.talk]) control.disabled = !on;
  }
}

const speakerName = (name) => element("span", { class: "unseen" }, `${name}: `);

function showHeard(message, { text, confidence }, spoken) {
  const bubble = message.querySelector(".bubble");
  const sureness = text && confidence != null && ` · confidence ${percent(confidence)}`;
  const typed = new Set(bubble.textContent.split(/\s+/));
  const words = text.split(/( )/).map((word) => (word === " " || typed.has(word) ? word : element("mark", {}, word)));
  if (spoken) bubble.textContent = text || "…";
  const heard = !text ? "heard nothing" : spoken ? "spoken" : ["heard ", element("q", {}, words)];
  message.append(element("p", { class: "heard" }, heard, sureness));
}
