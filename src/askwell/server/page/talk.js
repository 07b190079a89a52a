// The microphone and the loudspeaker.
import { request } from "./api.js";

const SHORTEST_MS = 300; // anything shorter was a tap
const LONGEST_MS = 55_000; // the server takes a minute at most

/** Records while `button` or the space bar is held, then calls `onRecording(blob)`. */
export function holdToTalk(button, { onStart, onRecording, onError }) {
  let release = null;

  async function press() {
    if (release || button.disabled || !button.checkVisibility()) return;
    const released = new Promise((resolve) => (release = resolve));
    const limit = setTimeout(release, LONGEST_MS);
    onStart();
    try {
      const recording = await record(released, (on) => button.setAttribute("aria-pressed", on));
      if (recording) onRecording(recording);
      else onError(new Error("Hold the button, or the space bar, for as long as you speak."));
    } catch (error) {
      onError(new Error(`The microphone cannot be used: ${error.message}`));
    } finally {
      clearTimeout(limit);
      release = null;
    }
  }

  button.addEventListener("pointerdown", (event) => {
    button.setPointerCapture(event.pointerId);
    press();
  });
  button.addEventListener("lostpointercapture", () => release?.());
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("blur", () => release?.());
  addEventListener("keyup", (event) => event.code === "Space" && release?.());
  addEventListener("keydown", (event) => {
    const { target } = event;
    const free = target === button || target === document.body || target.matches("[data-talk]:placeholder-shown");
    if (event.code !== "Space" || !free || !button.checkVisibility()) return;
    event.preventDefault();
    if (!event.repeat) press();
  });
}

async function record(released, showListening) {
  if (!navigator.mediaDevices) throw new Error("browsers allow it only on localhost or over HTTPS.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  try {
    const recorder = new MediaRecorder(stream);
    const recorded = new Promise((resolve) => (recorder.ondataavailable = (event) => resolve(event.data)));
    const began = performance.now();
    recorder.start();
    showListening(true);
    await released;
    recorder.stop();
    return performance.now() - began < SHORTEST_MS ? null : await recorded;
  } finally {
    showListening(false);
    for (const track of stream.getTracks()) track.stop();
  }
}

/** Says a conversation's last reply, fetching each sentence while the one before it plays. */
export class Speaker {
  #speaking = new AbortController();

  constructor(audio) {
    this.audio = audio;
  }

  async say(id) {
    this.stop();
    const { signal } = (this.#speaking = new AbortController());
    const fetchSentence = (number) => request(`conversations/${id}/voice?sentence=${number}`);
    let sound = await fetchSentence(0);
    for (let number = 1; sound && !signal.aborted; number++) {
      [sound] = await Promise.all([fetchSentence(number), this.#play(sound, signal)]);
    }
  }

  stop() {
    this.#speaking.abort();
    this.audio.pause();
  }

  #play(sound, signal) {
    URL.revokeObjectURL(this.audio.src);
    this.audio.src = URL.createObjectURL(sound);
    return new Promise((resolve, reject) => {
      this.audio.onended = signal.onabort = resolve;
      this.audio.play().catch(reject);
    });
  }
}
