// Requests to the worker, and the images that people share.

/** @import { Image, Surface } from "./shapes.js" */
/** @typedef {{ id: number, result?: any, notes?: string[], failure?: { message: string, status?: number } }} Reply */
/** @typedef {{ post: (request: object, transfer: ArrayBuffer[]) => void, busy?: (busy: boolean) => void, stop: () => void }} Port */

export class Link {
  #port;
  #count = 0;
  /** @type {Error | undefined} */ #closed;
  /** @type {Map<number, { resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */ #waiting = new Map();
  /** @type {Map<string, { image: Image, users: number }>} */ #images = new Map();

  /** @param {Port} port */
  constructor(port) {
    this.#port = port;
  }

  /**
   * `use` runs as the reply arrives, and so in the order of the requests.
   * @template T
   * @param {string} method @param {unknown[]} values @param {(result: any, notes: string[]) => T} use
   * @param {ArrayBuffer[]} [transfer]
   * @returns {Promise<T>}
   */
  ask(method, values, use, transfer = []) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed;
      const id = this.#count++;
      const forgotten = this.#unusedImages();
      this.#port.post({ id, method, values, forgotten }, transfer);
      for (const image of forgotten) this.#images.delete(image); // only now: a post that throws tells the worker nothing
      this.#waiting.set(id, { resolve: (reply) => resolve(use(reply.result, reply.notes ?? [])), reject });
      this.#port.busy?.(true);
    });
  }

  /** @param {Reply} reply */
  hear(reply) {
    const request = this.#waiting.get(reply.id);
    try {
      if (reply.failure) throw Object.assign(new Error(reply.failure.message), { status: reply.failure.status });
      request?.resolve(reply);
    } catch (error) {
      request?.reject(/** @type {Error} */ (error));
    }
    this.#waiting.delete(reply.id);
    this.#port.busy?.(this.#waiting.size > 0);
  }

  /** @param {Error} reason */
  close(reason) {
    this.#closed ??= reason;
    for (const request of this.#waiting.values()) request.reject(reason);
    this.#waiting.clear();
    this.#images.clear();
    this.#port.stop();
  }

  /** Puts the shared images in `surfaces`, and lets go of those in `old`. @param {Surface[]} surfaces @param {Surface[]} old */
  share(surfaces, old) {
    for (const { images } of surfaces) {
      for (const [use, image] of Object.entries(images)) {
        const entry = this.#images.get(image.id) ?? { image, users: 0 };
        entry.users++;
        this.#images.set(image.id, entry);
        Object.assign(images, { [use]: entry.image });
      }
    }
    for (const image of old.flatMap(({ images }) => Object.values(images))) {
      const entry = this.#images.get(image.id);
      if (entry) entry.users--;
    }
  }

  /** A reply that is on its way may count on any image, so there are none until a lull. */
  #unusedImages() {
    return this.#waiting.size > 0 ? [] : [...this.#images].filter(([, { users }]) => users === 0).map(([id]) => id);
  }
}
