// Requests to the server that sent this page.
import { element } from "./dom.js";

const ROOT = new URL("..", import.meta.url);
const RETRY_SECONDS = [0.5, 1, 2, 4];

// A link may carry the token after its #, which browsers never send to a server.
const linked = location.hash.match(/^#token=(.+)/);
if (linked) {
  sessionStorage.token = decodeURIComponent(linked[1]);
  history.replaceState(null, "", location.pathname + location.search);
}

/**
 * GET `path`, or POST `body` (JSON or a Blob) to it. Resolves to JSON, a Blob, or null for no content;
 * rejects with an Error that has a `status`. A POST keeps one idempotency key over its retries.
 */
export async function request(path, body, key = newKey()) {
  const waits = [...RETRY_SECONDS];
  for (;;) {
    const response = await send(path, body, key).catch(() => null);
    if (response?.ok) return read(response);
    if (response?.status === 401) await askForToken();
    else if (response && response.status < 502) throw await refusal(response);
    else if (waits.length) await new Promise((resolve) => setTimeout(resolve, waits.shift() * 1000));
    else throw new Error("The server does not answer.");
  }
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function send(path, body, key) {
  const url = new URL(path, ROOT);
  const headers = sessionStorage.token ? { Authorization: `Bearer ${sessionStorage.token}` } : {};
  if (body === undefined) return fetch(url, { headers });
  headers["Idempotency-Key"] = key;
  if (body instanceof Blob) return fetch(url, { method: "POST", headers, body });
  headers["Content-Type"] = "application/json";
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
}

function read(response) {
  if (response.status === 204) return null;
  return response.headers.get("Content-Type")?.includes("json") ? response.json() : response.blob();
}

async function refusal(response) {
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  return Object.assign(new Error(error), { status: response.status });
}

let asking = null;

function askForToken() {
  asking ??= new Promise((resolve) => {
    const input = element("input", { type: "password", required: "", pattern: "[!-~]+" });
    const words = sessionStorage.token ? "That token is wrong. Try another." : "This server needs its token.";
    const form = element(
      "form",
      { method: "dialog" },
      element("label", {}, words, input),
      element("button", { class: "primary" }, "Continue"),
    );
    const dialog = document.body.appendChild(element("dialog", { class: "card" }, form));
    dialog.addEventListener("close", () => {
      if (input.validity.valid) sessionStorage.token = input.value;
      dialog.remove();
      asking = null;
      resolve();
    });
    dialog.showModal();
  });
  return asking;
}
