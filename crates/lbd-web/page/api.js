// Calling the server.

export class Failure extends Error {
  /** @param {Refusal} refusal */
  constructor({ error, unknown }) {
    super(error);
    this.unknown = unknown;
  }
}

/** @type {(question: string, params: URLSearchParams, options?: RequestInit) => Promise<Response>} */
export async function request(question, params, options) {
  const response = await fetch(`/api/${question}?${params}`, options).catch(() => {
    throw new Failure({ error: "the server does not answer; start it again with “lbd serve”" });
  });
  if (response.ok) return response;
  const error = `the server refused (${response.status}); ask for less`;
  throw new Failure(await response.json().catch(() => ({ error })));
}

/**
 * @template {keyof Answers} Q
 * @param {Q} question
 * @param {URLSearchParams} params
 * @param {RequestInit} [options]
 * @returns {Promise<Answers[Q]>}
 */
export async function ask(question, params, options) {
  return (await request(question, params, options)).json();
}
