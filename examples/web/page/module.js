// The JavaScript side of ../module.c: it turns pointers into strings and arrays, and failures into exceptions.

/**
 * @typedef {{ name: string, label: string }} Choice
 * @typedef {{ slot: number, width: number, height: number, pixels: Uint8Array }} Image
 * @typedef {{ name: string, first: number, count: number, colour: number[], metallic: number, roughness: number,
 *   alphaMode: number, alphaCutoff: number, doubleSided: boolean, images: Image[] }} Surface
 * @typedef {{ positions: Float32Array, normals: Float32Array, uvs: Float32Array, colours: Uint8Array | null,
 *   joints: Uint16Array, weights: Float32Array, indices: Uint32Array, jointCount: number, surfaces: Surface[] }} Body
 */

const EBADF = 8;
const ENOSYS = 52;

export class Person {
  /** @type {Choice[]} */ hairstyles = [];
  /** @type {(Choice & { slot: string })[]} */ garments = [];
  /** A copy of the baked body, which `settle` replaces and `reshape` changes in place. @type {Body | undefined} */
  body;
  /** @type {Record<string, (...numbers: number[]) => number>} */ #exports = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  #failure = "";
  /** @type {[first: number, count: number][]} */ #moved = [];

  /** @param {ArrayBuffer} wasm @param {ArrayBuffer} pack */
  async open(wasm, pack) {
    const imports = { page: this.#callbacks(), wasi_snapshot_preview1: this.#system() };
    const { exports } = (await WebAssembly.instantiate(wasm, imports)).instance;
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#exports = /** @type {any} */ (exports);
    this.#exports._initialize();
    this.call("open", new Uint8Array(pack), pack.byteLength);
  }

  /** Calls an export. Strings and bytes are lent to it. @param {string} name @param {(number | string | Uint8Array)[]} values */
  call(name, ...values) {
    const numbers = values.map((value) => (typeof value === "number" ? value : this.#lend(value)));
    this.#failure = "";
    const result = this.#exports[name](...numbers);
    numbers.filter((_, at) => typeof values[at] !== "number").forEach((pointer) => this.#exports.release(pointer));
    if (this.#failure) throw new Error(this.#failure);
    return result;
  }

  /** Calls an export that returns text. NULL becomes "". @param {string} name @param {number[]} values */
  text(name, ...values) {
    return this.#string(this.call(name, ...values));
  }

  /** @param {number} which */
  colour(which) {
    return [...this.#floats(this.call("colour", which), 3)];
  }

  worn() {
    const names = [];
    while (this.text("garment", names.length)) names.push(this.text("garment", names.length));
    return names;
  }

  /** Follows the sliders, and returns the ranges of vertices that moved. */
  reshape() {
    this.#moved = [];
    this.call("reshape");
    return this.#moved;
  }

  /** The skinning matrices, valid until the next call. @param {number} seconds @param {number} walking */
  pose(seconds, walking) {
    return this.#floats(this.call("pose", seconds, walking), 16 * (this.body?.jointCount ?? 0));
  }

  /** @param {string | Uint8Array} value */
  #lend(value) {
    const bytes = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    const pointer = this.#exports.allocate(bytes.length);
    if (!pointer) throw new Error("out of memory");
    this.#bytes(pointer, bytes.length).set(bytes);
    return pointer;
  }

  // Memory that grows detaches every view of it, so none is kept.
  /** @param {number} pointer @param {number} [count] */
  #bytes(pointer, count) {
    return new Uint8Array(this.#memory.buffer, pointer, count);
  }

  /** @param {number} pointer @param {number} count */
  #floats(pointer, count) {
    return new Float32Array(this.#memory.buffer, pointer, count);
  }

  /** @param {number} pointer */
  #string(pointer) {
    return pointer ? new TextDecoder().decode(this.#bytes(pointer, this.#bytes(pointer).indexOf(0))) : "";
  }

  /** libc links its file calls, but a library that loads from memory makes none. */
  #system() {
    return new Proxy({}, { get: (_, name) => () => (name === "fd_prestat_get" ? EBADF : ENOSYS) });
  }

  /** @returns {Record<string, (...numbers: number[]) => void>} */
  #callbacks() {
    return {
      fail: (message) => (this.#failure ||= this.#string(message)),
      hairstyle: (name, label) => this.hairstyles.push({ name: this.#string(name), label: this.#string(label) }),
      garment: (name, label, slot) =>
        this.garments.push({ name: this.#string(name), label: this.#string(label), slot: this.#string(slot) }),
      mesh: (count, positions, normals, uvs, colours, joints, weights, indexCount, indices, jointCount) => {
        this.body = {
          positions: this.#floats(positions, 3 * count).slice(),
          normals: this.#floats(normals, 3 * count).slice(),
          uvs: this.#floats(uvs, 2 * count).slice(),
          colours: colours ? this.#bytes(colours, 4 * count).slice() : null,
          joints: new Uint16Array(this.#memory.buffer, joints, 4 * count).slice(),
          weights: this.#floats(weights, 4 * count).slice(),
          indices: new Uint32Array(this.#memory.buffer, indices, indexCount).slice(),
          jointCount,
          surfaces: [],
        };
      },
      surface: (name, first, count, colour, metallic, roughness, alphaMode, alphaCutoff, doubleSided) =>
        this.body?.surfaces.push({
          name: this.#string(name),
          first,
          count,
          colour: [...this.#floats(colour, 4)],
          metallic,
          roughness,
          alphaMode,
          alphaCutoff,
          doubleSided: doubleSided !== 0,
          images: [],
        }),
      image: (slot, width, height, pixels) =>
        this.body?.surfaces
          .at(-1)
          ?.images.push({ slot, width, height, pixels: this.#bytes(pixels, 4 * width * height).slice() }),
      moved: (first, count, positions, normals) => {
        this.body?.positions.set(this.#floats(positions, 3 * count), 3 * first);
        this.body?.normals.set(this.#floats(normals, 3 * count), 3 * first);
        this.#moved.push([first, count]);
      },
    };
  }
}
