// Calls to the server.

export class ServerGone extends Error {}

const GATEWAY_FAILURES = [502, 503, 504];
const PATIENCE_MS = 120_000;

export async function ask(name, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/web/${name}`, { ...post, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (!response || GATEWAY_FAILURES.includes(response.status)) {
    throw new ServerGone("The server does not answer. Your work is kept: start the server, and try again.");
  }
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : `The server refused this, with status ${response.status}.`);
}
