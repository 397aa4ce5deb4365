// The package's plain data. Units are metres and seconds, with +Y up and the face towards +Z, as in glTF.

export interface Choice {
  name: string;
  label: string;
}

export interface Slider extends Choice {
  group: string;
  minimum: number;
  maximum: number;
  defaultValue: number;
}

/** What a pack and the library have to offer. */
export interface Catalogue {
  version: string;
  /** Two machines whose ids are equal bake the same people from the same codes. */
  packId: string;
  kernel: string;
  sliders: Slider[];
  hairstyles: Choice[];
  beards: Choice[];
  /** A garment displaces others of its `place`, such as "top". */
  garments: (Choice & { place: string })[];
}

export type Slot =
  | "skin" | "eyes" | "eyebrows" | "eyelashes" | "teeth" | "tongue" | "proxy" | "hair" | "clothes" | "beard" | "marks";

/** Colours are sRGB, from 0 to 1. */
export interface Item {
  slot: Slot;
  name: string;
  properties: Record<string, number | Float32Array>;
}

export interface Look {
  sliders: Record<string, number>;
  items: Item[];
}

/** Changes to a look, made in the order of these fields. */
export interface Edit {
  /** Starts again from this share code. */
  code?: string;
  /** Starts again from the random adult of this whole number. */
  seed?: number;
  sliders?: Record<string, number>;
  /** With no name, all of the slot's items go. */
  remove?: { slot: Slot; name?: string }[];
  /** Adds each item if it is not there, and sets its properties. No name means the slot's last, and null a default. */
  items?: { slot: Slot; name?: string; properties?: Record<string, number | ArrayLike<number> | null> }[];
}

export interface BakeOptions {
  budget?: "desktop" | "mobile" | "crowd";
  skeleton?: "makehuman" | "ual";
  lod?: 0 | 1 | 2 | 3;
  /** ARKit's 52 shapes and 15 visemes, as morphs. */
  faceShapes?: boolean;
}

export interface OpenOptions {
  /** A .kkhpack or its URL, in the place of the package's own. */
  pack?: URL | string | ArrayBuffer | Uint8Array;
}

/** RGBA8, top row first. People who share an image get the same object. */
export interface Image {
  id: string;
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** One draw, with glTF's metallic-roughness material. Multiply by the vertex colours. */
export interface Surface {
  name: string;
  firstIndex: number;
  indexCount: number;
  /** Linear RGBA. */
  colour: Float32Array;
  metallic: number;
  roughness: number;
  normalScale: number;
  alphaMode: "opaque" | "mask" | "blend";
  alphaCutoff: number;
  doubleSided: boolean;
  images: Partial<Record<"colour" | "normal" | "metallicRoughness" | "occlusion", Image>>;
}

export interface Transform {
  translation: Float32Array;
  rotation: Float32Array;
  scale: Float32Array;
}

/** Its transform is its rest within its parent, which is an earlier joint or -1. */
export interface Joint extends Transform {
  name: string;
  parent: number;
  inverseBind: Float32Array;
}

export interface Socket extends Transform {
  joint: number;
  /** Of the palm, head, eyes, chest or hips, or the foot's length: for scaling what is attached. */
  width: number;
}

export interface Morph {
  name: string;
  vertices: Uint32Array;
  positionOffsets: Float32Array;
  normalOffsets: Float32Array;
}

export interface Body {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  /** Linear RGBA, or null for white. */
  colours: Uint8Array | null;
  /** Four a vertex, like the weights. */
  jointIndices: Uint16Array;
  jointWeights: Float32Array;
  indices: Uint32Array;
  boundsMin: Float32Array;
  boundsMax: Float32Array;
  surfaces: Surface[];
  joints: Joint[];
  morphs: Morph[];
}

/** What to upload after an edit. If `rebuilt`, the person has a new body and the rest says nothing. */
export interface Changes {
  rebuilt: boolean;
  ranges: { first: number; count: number }[];
  joints: boolean;
  colours: boolean;
  surfaces: boolean;
}

export interface Clip {
  name: string;
  duration: number;
  /** Move a person who walks on the spot at this speed, and their feet do not slide. */
  groundSpeed: number;
  times: Float32Array;
  /** For each time, ten numbers a joint: translation, rotation and scale. */
  poses: Float32Array;
}
