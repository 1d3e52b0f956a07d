// Calling the server.

export class Failure extends Error {
  /** @param {Refusal} refusal */
  constructor({ error, unknown }) {
    super(error);
    this.unknown = unknown;
  }
}

/** @type {(question: string, params: URLSearchParams) => string} */
export const url = (question, params) => `/api/${question}?${params}`;

/**
 * @template {keyof Answers} Q
 * @param {Q} question
 * @param {URLSearchParams} params
 * @param {RequestInit} [options]
 * @returns {Promise<Answers[Q]>}
 */
export async function ask(question, params, options) {
  const response = await fetch(url(question, params), options).catch(() => {
    throw new Failure({ error: "the server does not answer; start it again with “lbd serve”" });
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Failure(answer ?? { error: `the server refused (${response.status}); ask for less` });
  return answer;
}
