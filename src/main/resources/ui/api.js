/** @typedef {Record<string, string | number | string[] | null | undefined>} Query */

/** The gateway's refusal. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * From the origin, since fetch refuses an address that has inherited a password from the page's.
 * @param {string} path
 * @param {Query} query
 */
export function address(path, query = {}) {
  const url = new URL(path, location.origin);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) {
      url.searchParams.append(name, String(value));
    }
  }
  return url.href;
}

/**
 * @param {string} path
 * @param {Query} query
 * @param {RequestInit} options
 */
export async function call(path, query, options) {
  const response = await fetch(address(`/v1/${path}`, query), { cache: "no-store", ...options });
  if (response.status >= 400) {
    const isProblem = response.headers.get("Content-Type")?.startsWith("application/problem+json");
    const detail = isProblem ? (await response.json()).detail : `The gateway answered ${response.status}`;
    throw new Problem(response.status, detail);
  }
  return response;
}

/**
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} signal
 */
export async function get(path, query, signal) {
  return (await call(path, query, { signal })).json();
}

/**
 * @param {string} path
 * @param {string} [body]
 */
export async function post(path, body) {
  return (await call(path, {}, { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
}
