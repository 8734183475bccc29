import { address, call } from "./api.js";

/** One stream of one attempt, read by ranges of bytes. */
export class LogSource {
  /** As of the last read. */
  size = 0;
  state = "growing";

  /**
   * @param {string} job
   * @param {string} stream
   * @param {number} attempt
   */
  constructor(job, stream, attempt) {
    this.path = `jobs/${job}/logs/${stream}`;
    this.attempt = attempt;
    this.address = address(`/v1/${this.path}`, { attempt });
  }

  /**
   * @param {number} offset from the end, if negative
   * @param {number} limit
   * @param {AbortSignal} signal
   * @param {string} [wait]
   */
  async read(offset, limit, signal, wait) {
    const response = await call(this.path, { attempt: this.attempt, offset, limit, wait }, { signal });
    const bytes = new Uint8Array(await response.arrayBuffer());
    signal.throwIfAborted();
    this.size = Number(response.headers.get("Bobbin-Log-Size"));
    this.state = response.headers.get("Bobbin-Log-State") ?? "growing";
    return { from: Number(response.headers.get("Bobbin-Next-Offset")) - bytes.length, bytes };
  }
}
