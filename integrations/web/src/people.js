// What a game holds: the library in its worker, and the people that it has baked.

/** @import { Link } from "./link.js" */
/** @import { BakeOptions, Body, Catalogue, Changes, Clip, Edit, Look, OpenOptions, Socket } from "./shapes.js" */

/** @param {ArrayBuffer | ArrayBufferView} file */
function copyOf(file) {
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength).slice();
  if (file instanceof ArrayBuffer) return new Uint8Array(file.slice(0));
  throw new TypeError("a file is its bytes, in a Uint8Array or an ArrayBuffer");
}

/** A baked person. Their calls run in order, and one that fails leaves them as they were. */
export class Person {
  /** The share code, as of the last `bake` or `edit`. @type {string} */ code;
  /** Likewise. @type {Look} */ look;
  /** @type {Body} */ body;
  /** What the last bake or edit left out or replaced, as sentences for a player. @type {string[]} */ notes;
  #link;
  #handle;
  /** @type {Set<(changes: Changes) => void>} */ #listeners = new Set();
  /** A drag that has not been sent yet. @type {{ edit: Edit, done: Promise<Changes> } | undefined} */ #nextDrag;
  /** @type {Promise<unknown>} */ #last = Promise.resolve();
  #disposed = false;

  /** Made by `People.bake`. @param {Link} link @param {any} reply @param {string[]} notes */
  constructor(link, { handle, code, look, body }, notes) {
    this.#link = link;
    this.#handle = handle;
    this.code = code;
    this.look = look;
    this.body = body;
    this.notes = notes;
    link.share(body.surfaces, []);
  }

  /** Changes anything, and settles the person exactly as their new code has them. @param {Edit} edit */
  async edit(edit) {
    const copy = structuredClone(edit); // it waits its turn, and the caller may use the object again
    return this.#ask("edit", () => [this.#handle, copy, false], this.#apply);
  }

  /**
   * Moves sliders quickly, as during a drag: hair rides the scalp, and the code waits for the next `edit`.
   * Calls that come faster than the worker answers are merged.
   * @param {Record<string, number>} sliders
   */
  drag(sliders) {
    if (!this.#nextDrag) {
      const edit = { sliders: {} };
      const send = () => {
        if (this.#nextDrag?.edit === edit) this.#nextDrag = undefined;
        return [this.#handle, edit, true];
      };
      this.#nextDrag = { edit, done: this.#ask("edit", send, this.#apply) };
    }
    Object.assign(this.#nextDrag.edit.sliders ?? {}, sliders);
    return this.#nextDrag.done;
  }

  /** Hears each change to `body`. It returns the function that stops that. @param {(changes: Changes) => void} listener */
  watch(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * A clip, retargeted to this body: "idle", "walk" or "run", or one from the bytes of a .glb or .bvh.
   * @param {string | undefined} name undefined for a file's first @param {Uint8Array | ArrayBuffer} [file]
   * @returns {Promise<Clip>}
   */
  async clip(name, file) {
    const bytes = file === undefined ? undefined : copyOf(file);
    return this.#ask("call", () => ["clip", this.#handle, name && String(name), bytes, bytes?.length], (clip) => clip);
  }

  /** Where things attach, such as "grip_r" and "head". @returns {Promise<Record<string, Socket>>} */
  sockets() {
    return this.#ask("call", () => ["sockets", this.#handle], (sockets) => sockets);
  }

  /** The hash that `kkhuman info` prints for the same code and options. @returns {Promise<string>} */
  hash() {
    return this.#ask("call", () => ["hash", this.#handle], ({ hash }) => hash);
  }

  /** @returns {Promise<Uint8Array>} */
  glb() {
    return this.#ask("call", () => ["glb", this.#handle], ({ bytes }) => bytes);
  }

  /** Frees the person in the worker. `body` stays usable. */
  async dispose() {
    if (this.#disposed) return;
    const done = this.#ask("call", () => ["destroy", this.#handle], () => this.#link.share([], this.body.surfaces));
    this.#disposed = true;
    await done;
  }

  /**
   * @template T
   * @param {string} method @param {() => unknown[]} values @param {(this: Person, result: any, notes: string[]) => T} use
   * @returns {Promise<T>}
   */
  #ask(method, values, use) {
    if (this.#disposed) return Promise.reject(new Error("the person has been disposed of"));
    this.#nextDrag = undefined;
    const done = this.#last.then(() => this.#link.ask(method, values(), use.bind(this)));
    this.#last = done.catch(() => {}); // the caller hears of it
    return done;
  }

  /** @param {any} reply @param {string[]} notes @returns {Changes} */
  #apply({ code, look, body, moved = [], replaced = {} }, notes) {
    const surfaces = (body ?? replaced).surfaces;
    if (surfaces) this.#link.share(surfaces, this.body.surfaces);
    if (code) Object.assign(this, { code, look, notes });
    this.body = body ?? Object.assign(this.body, replaced);
    const ranges = [];
    for (const { first, positions, normals } of moved) {
      this.body.positions.set(positions, 3 * first);
      this.body.normals.set(normals, 3 * first);
      ranges.push({ first, count: positions.length / 3 });
    }
    const changes = { rebuilt: Boolean(body), ranges, joints: "joints" in replaced, colours: "colours" in replaced, surfaces: "surfaces" in replaced };
    for (const listener of this.#listeners) listener(changes);
    return changes;
  }
}

/** The library, running in a worker of its own. */
export class People {
  #link;

  /** Made by `open`. @param {Link} link @param {Catalogue} catalogue */
  constructor(link, catalogue) {
    this.#link = link;
    this.catalogue = catalogue;
  }

  /** @param {string | Edit} [look] a share code, or changes to the default look @param {BakeOptions} [options] */
  bake(look = {}, options = {}) {
    const edit = typeof look === "string" ? { code: look } : look;
    return this.#link.ask("bake", [edit, options], (reply, notes) => new Person(this.#link, reply, notes));
  }

  /** Stops the worker. Bodies stay usable, and every later call fails. */
  close() {
    this.#link.close(new Error("kkhuman has been closed"));
  }
}

/** @param {Link} link @param {(source: URL | string) => Promise<ArrayBuffer>} read @param {OpenOptions["pack"]} [pack] */
export async function start(link, read, pack = new URL("../makehuman.kkhpack", import.meta.url)) {
  try {
    const packBytes = typeof pack === "string" || pack instanceof URL ? read(pack) : copyOf(pack).buffer;
    const files = await Promise.all([read(new URL("../kkhuman.wasm", import.meta.url)), packBytes]);
    return await link.ask("open", files, (catalogue) => new People(link, catalogue), files);
  } catch (error) {
    link.close(/** @type {Error} */ (error));
    throw error;
  }
}
