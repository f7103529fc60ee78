import { h } from "../evidence/dom.js";
import { showDialog } from "./dialog.js";

/** A failed request. `status` is 0 if there was no response. */
class RequestError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

let tokenPrompt;

export const hasToken = () => sessionStorage.getItem("token") !== null;

async function promptForToken(wasRejected) {
  const form = await showDialog("This server asks for its token", "Continue", [
    wasRejected && h("p.notice.failure", { role: "alert" }, "That token is not the server's."),
    h("p.muted", {}, "It is the value of ROBINT_REVIEW_TOKEN where the server was started."),
    h("input", {
      type: "password",
      name: "token",
      required: true,
      pattern: "\\s*[!-~]+\\s*",
      "aria-label": "Token",
    }),
  ]);
  if (!form) {
    sessionStorage.removeItem("token");
    throw new RequestError(401, "the reviews on this server need its token");
  }
  sessionStorage.setItem("token", form.get("token").trim());
}

/** A browser reports an upload whose file has changed on disk as a network error, so test the files first. */
async function describeNetworkError(body) {
  const files = body instanceof FormData ? [...body.values()].filter((value) => value.name) : [];
  for (const file of files) {
    try {
      await (file.size ? file.slice(0, 1) : file).arrayBuffer();
    } catch {
      return `${file.name} has changed or moved since it was chosen; choose it again`;
    }
  }
  return `the server does not answer; check that it is running${files.length ? ", and that the files are within its limit" : ""}`;
}

/** Sends an API request. Throws a RequestError with the server's message if it fails. */
export async function sendRequest(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const response = await fetch(`api/reviews${path}`, {
    method,
    headers,
    body: isJson ? JSON.stringify(body) : body,
  }).catch(async () => {
    throw new RequestError(0, await describeNetworkError(body));
  });
  if (response.status === 401) {
    // Concurrent requests share one prompt.
    if (token === sessionStorage.getItem("token")) {
      await (tokenPrompt ??= promptForToken(Boolean(token)).finally(() => (tokenPrompt = null)));
    }
    return sendRequest(method, path, body);
  }
  if (response.ok) return response;
  // The server's error responses are plain text, and a proxy's are HTML.
  const isFromServer = response.headers.get("Content-Type")?.startsWith("text/plain");
  const proxyMessage = `the server cannot be reached: ${response.status} ${response.statusText}`;
  throw new RequestError(response.status, (isFromServer ? await response.text() : proxyMessage).trim());
}

export const fetchJson = async (method, path, body) => (await sendRequest(method, path, body)).json();

/** Returns `path` with a query string. An array parameter is repeated, and an undefined one is omitted. */
export function buildUrl(path, parameters = {}) {
  const entries = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().map((item) => [name, item]),
  );
  return `${path}?${new URLSearchParams(entries)}`;
}

export const get = (path, parameters) => fetchJson("GET", buildUrl(path, parameters));

/** Wraps `read` so that only its latest call resolves, and a slow response cannot replace a newer one. */
export function keepLatestCall(read) {
  let lastCallId = 0;
  return async (...parameters) => {
    const callId = ++lastCallId;
    const result = await read(...parameters);
    return callId === lastCallId ? result : new Promise(() => {});
  };
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
