// The worker's side: it calls ../module.c, and builds each reply as ../reply.h describes.

/** @import { BakeOptions, Edit } from "./shapes.js" */
/** @typedef {number | boolean | string | Uint8Array | Float32Array | null | undefined} Argument */
/** @typedef {{ id: number, method: string, values: any[], forgotten: string[] }} Request */

const ARRAYS = [Float32Array, Uint8Array, Uint16Array, Uint32Array];
const EBADF = 8;
const ENOSYS = 52;

/** A misspelt field would otherwise mean its default. @param {string} what @param {object} unknown */
function refuseFields(what, unknown) {
  for (const key in unknown) throw new TypeError(`${what} has no field "${key}"`);
}

/** A number, a list or a Map would otherwise read as an object with no fields. @template T @param {string} what @param {T} value */
function plain(what, value) {
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError(`${what} must be a plain object`);
  return value;
}

class Engine {
  /** @type {Record<string, (...numbers: number[]) => number>} */ #exports = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  /** The reply, and then each object or list that is open in it. @type {any[]} */ #open = [];
  /** @type {Error | undefined} */ #failure;
  /** The ids of the images that the other side has. @type {Set<string>} */ images = new Set();
  /** @type {ArrayBuffer[]} */ buffers = [];
  /** @type {string[]} */ notes = [];

  /** @param {ArrayBuffer} wasm @param {ArrayBuffer} pack */
  async open(wasm, pack) {
    // libc links its file calls, but a library that loads from memory makes none.
    const system = new Proxy({}, { get: (_, name) => () => (name === "fd_prestat_get" ? EBADF : ENOSYS) });
    const { instance } = await WebAssembly.instantiate(wasm, { reply: this.#imports(), wasi_snapshot_preview1: system });
    this.#memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    this.#exports = /** @type {any} */ (instance.exports);
    this.#exports._initialize();
    return this.call("open", new Uint8Array(pack), pack.byteLength);
  }

  /** @param {Edit} edit @param {BakeOptions} options */
  bake(edit, options) {
    const { budget, skeleton = "makehuman", lod = 0, faceShapes = false, ...unknown } = plain("the options", options);
    refuseFields("a bake", unknown);
    if (![0, 1, 2, 3].includes(lod)) throw new TypeError("a lod is the number 0, 1, 2 or 3");
    this.#draft(0, edit);
    return this.call("bake", budget === undefined ? null : String(budget), String(skeleton), lod, Boolean(faceShapes));
  }

  /** @param {number} handle @param {Edit} edit @param {boolean} live */
  edit(handle, edit, live) {
    this.#draft(handle, edit);
    return this.call(live ? "reshape" : "restyle", handle);
  }

  /** Calls an export, to which strings and arrays are lent. @param {string} name @param {Argument[]} values */
  call(name, ...values) {
    /** @type {number[]} */
    const lent = [];
    this.#open = [{}];
    this.#failure = undefined;
    try {
      const isLent = (/** @type {Argument} */ value) => typeof value === "string" || ArrayBuffer.isView(value);
      this.#exports[name](...values.map((value) => (isLent(value) ? this.#lend(value, lent) : Number(value ?? 0))));
    } finally {
      for (const pointer of lent) this.#exports.release(pointer);
    }
    if (this.#failure) throw this.#failure;
    return this.#open[0];
  }

  /** @param {number} handle @param {Edit} edit */
  #draft(handle, edit) {
    const { code, seed, sliders = {}, remove = [], items = [], ...unknown } = plain("an edit", edit);
    const text = (/** @type {string | undefined} */ value) => (value === undefined ? null : String(value));
    refuseFields("an edit", unknown);
    if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0)) throw new TypeError("a seed is a whole number from 0");
    this.call("draftFrom", handle);
    if (code !== undefined) this.call("draftCode", text(code));
    if (seed !== undefined) this.call("draftRandom", seed);
    for (const [name, value] of Object.entries(plain("sliders", sliders))) this.call("setSlider", name, typeof value === "number" ? value : NaN);
    for (const { slot, name, ...others } of /** @type {NonNullable<Edit["items"]>} */ (remove)) {
      delete others.properties; // so that an item of `look` can be passed as it is
      refuseFields("an item", others);
      this.call("removeItem", String(slot), text(name));
    }
    for (const { slot, name, properties = {}, ...others } of items) {
      refuseFields("an item", others);
      if (name !== undefined) this.call("addItem", String(slot), text(name));
      for (const [property, value] of Object.entries(plain("properties", properties))) {
        if (typeof value === "string") throw new TypeError(`"${property}" takes a number or three, and not text`);
        const numbers = value === null ? null : Float32Array.from(typeof value === "number" ? [value] : value);
        this.call("setProperty", String(slot), text(name), property, numbers, numbers?.length);
      }
    }
  }

  /** @param {string | Uint8Array | Float32Array} value @param {number[]} lent */
  #lend(value, lent) {
    if (typeof value === "string" && value.includes("\0")) throw new TypeError("text may not hold a zero byte");
    const view = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    const pointer = this.#exports.allocate(view.byteLength) >>> 0;
    if (!pointer) throw new RangeError("out of memory");
    lent.push(pointer);
    this.#bytes(pointer).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    return pointer;
  }

  /** Memory that grows detaches every view of it, so none is kept. @param {number} pointer */
  #bytes(pointer) {
    return new Uint8Array(this.#memory.buffer, pointer >>> 0);
  }

  /** @param {number} pointer */
  #string(pointer) {
    const bytes = this.#bytes(pointer);
    return pointer ? new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))) : "";
  }

  /** @template T @param {number} key @param {T} value */
  #put(key, value) {
    if (key) this.#open.at(-1)[this.#string(key)] = value;
    else this.#open.at(-1).push(value);
    return value;
  }

  /** @returns {Record<string, (...numbers: any[]) => unknown>} */
  #imports() {
    return {
      fail: (status, message) => (this.#failure ??= Object.assign(new Error(this.#string(message)), { status })),
      note: (message) => this.notes.push(this.#string(message)),
      object: (key) => this.#open.push(this.#put(key, {})),
      list: (key) => this.#open.push(this.#put(key, [])),
      end: () => this.#open.pop(),
      number: (key, number) => this.#put(key, number),
      flag: (key, flag) => this.#put(key, flag !== 0),
      text: (key, text) => this.#put(key, this.#string(text)),
      array: (key, kind, items, count) => {
        const copy = this.#put(key, items ? new ARRAYS[kind](this.#memory.buffer, items >>> 0, count).slice() : null);
        if (copy && copy.byteLength > 4096) this.buffers.push(copy.buffer); // a small one is quicker to copy
      },
      lacksImage: (number) => {
        const id = BigInt.asUintN(64, number).toString(16).padStart(16, "0");
        return !this.images.has(id) && Boolean(this.images.add(id));
      },
    };
  }
}

/** Gives the function that answers each request. @param {(reply: object, transfer: ArrayBuffer[]) => void} post */
export function serve(post) {
  const engine = new Engine();
  return async (/** @type {Request} */ { id, method, values, forgotten }) => {
    for (const image of forgotten) engine.images.delete(image);
    try {
      const pending = /** @type {any} */ (engine)[method](...values);
      const result = method === "open" ? await pending : pending;
      post({ id, result, notes: engine.notes.splice(0) }, engine.buffers.splice(0));
    } catch (error) {
      const { message, status } = /** @type {Error & { status?: number }} */ (error);
      engine.buffers.length = engine.notes.length = 0;
      post({ id, failure: { message, status } }, []);
    }
  };
}
