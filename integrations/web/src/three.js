// A person as an ordinary three.js skinned mesh, which follows their edits.
import * as THREE from "three";

/** @import { Person } from "./people.js" */
/** @import { Body, Changes, Clip, Image, Socket, Surface, Transform } from "./shapes.js" */

/** @type {Map<Image, { texture: THREE.Texture, users: number }>} */
const textures = new Map();

/** @param {Image | undefined} image @param {THREE.ColorSpace} colorSpace */
function takeTexture(image, colorSpace = THREE.NoColorSpace) {
  if (!image) return null;
  const entry = textures.get(image) ?? { texture: new THREE.DataTexture(image.pixels, image.width, image.height), users: 0 };
  if (entry.users++ === 0) {
    const { texture } = entry;
    texture.colorSpace = colorSpace;
    texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
    texture.magFilter = THREE.LinearFilter;
    texture.minFilter = THREE.LinearMipmapLinearFilter;
    texture.generateMipmaps = true;
    texture.anisotropy = 4;
    texture.needsUpdate = true;
    textures.set(image, entry);
  }
  return entry.texture;
}

/** @param {Surface[]} surfaces */
function releaseTextures(surfaces) {
  for (const image of surfaces.flatMap(({ images }) => Object.values(images))) {
    const entry = textures.get(image);
    if (entry && --entry.users === 0) {
      entry.texture.dispose();
      textures.delete(image);
    }
  }
}

/** @param {THREE.MeshStandardMaterial} material @param {Surface} surface @param {boolean} vertexColors */
function setMaterial(material, surface, vertexColors) {
  const { images, alphaMode } = surface;
  const finish = takeTexture(images.metallicRoughness);
  material.setValues({
    name: surface.name,
    color: new THREE.Color().fromArray(surface.colour),
    opacity: surface.colour[3],
    vertexColors,
    map: takeTexture(images.colour, THREE.SRGBColorSpace),
    normalMap: takeTexture(images.normal),
    aoMap: takeTexture(images.occlusion),
    metalnessMap: finish,
    roughnessMap: finish,
    metalness: surface.metallic,
    roughness: surface.roughness,
    alphaTest: alphaMode === "mask" ? surface.alphaCutoff : 0,
    alphaToCoverage: alphaMode === "mask",
    transparent: alphaMode === "blend",
    depthWrite: alphaMode !== "blend",
    side: surface.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
  });
  material.normalScale.set(surface.normalScale, -surface.normalScale); // images start at the top, and there are no tangents
  material.needsUpdate = true;
}

/** Positions and normals are copies, to which morphs are added. @param {Body} body */
function geometryOf(body) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(body.positions.slice(), 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(body.normals.slice(), 3));
  geometry.setAttribute("uv", new THREE.BufferAttribute(body.uvs, 2));
  geometry.setAttribute("skinIndex", new THREE.BufferAttribute(body.jointIndices, 4));
  geometry.setAttribute("skinWeight", new THREE.BufferAttribute(body.jointWeights, 4));
  if (body.colours) geometry.setAttribute("color", new THREE.BufferAttribute(body.colours.slice(), 4, true));
  geometry.setIndex(new THREE.BufferAttribute(body.indices, 1));
  body.surfaces.forEach((surface, at) => geometry.addGroup(surface.firstIndex, surface.indexCount, at));
  return geometry;
}

/** Moves what is at its old rest to its new one. A mixer would not set a held pose again. @param {THREE.Bone} bone @param {Transform} rest @param {Transform} [old] */
function followRest(bone, rest, old) {
  for (const [part, key] of /** @type {const} */ ([[bone.position, "translation"], [bone.quaternion, "rotation"]])) {
    if (!old || [...part].every((value, at) => Math.abs(value - old[key][at]) < 1e-5)) part.fromArray(rest[key]);
  }
}

/** @extends {THREE.SkinnedMesh<THREE.BufferGeometry, THREE.MeshStandardMaterial[]>} */
export class Figure extends THREE.SkinnedMesh {
  #person;
  #stopWatching;
  /** @type {Surface[]} */ #surfaces = [];
  /** @type {Transform[]} */ #rests = [];
  /** @type {Record<string, number>} */ #morphs = {};

  /** @param {Person} person */
  constructor(person) {
    super(undefined, []);
    this.#person = person;
    const { joints } = person.body;
    const bones = joints.map(({ name }) => Object.assign(new THREE.Bone(), { name: THREE.PropertyBinding.sanitizeNodeName(name) }));
    joints.forEach(({ parent }, at) => (parent < 0 ? this : bones[parent]).add(bones[at]));
    this.bind(new THREE.Skeleton(bones), new THREE.Matrix4());
    this.castShadow = this.receiveShadow = true;
    this.#follow({ rebuilt: true, ranges: [], joints: true, colours: false, surfaces: true });
    this.#stopWatching = person.watch((changes) => this.#follow(changes));
  }

  /** For an AnimationMixer. Fetch the clip again after an edit, and the soles stay on the floor. @param {Clip} clip */
  animation({ name, duration, times, poses }) {
    const { bones } = this.skeleton;
    /** @param {number} joint @param {number} offset @param {number} width */
    const values = (joint, offset, width) =>
      Float32Array.from({ length: width * times.length }, (_, at) => poses[10 * (Math.floor(at / width) * bones.length + joint) + offset + (at % width)]);
    const tracks = bones.flatMap((bone, joint) => {
      const turns = new THREE.QuaternionKeyframeTrack(`${bone.name}.quaternion`, times, values(joint, 3, 4));
      const places = values(joint, 0, 3);
      const rest = this.#person.body.joints[joint].translation;
      // A bone that stays at its rest gets no track for that, and so follows a slider while the clip plays.
      const moves = places.some((value, at) => Math.abs(value - rest[at % 3]) > 1e-5);
      return moves ? [turns, new THREE.VectorKeyframeTrack(`${bone.name}.position`, times, places)] : [turns];
    });
    return new THREE.AnimationClip(name, duration, tracks).optimize();
  }

  /** Hangs an object on a socket, at its own scale, or moves it there after an edit. @param {THREE.Object3D} object @param {Socket} socket */
  hold(object, socket) {
    object.position.fromArray(socket.translation);
    object.quaternion.fromArray(socket.rotation);
    this.skeleton.bones[socket.joint].add(object);
  }

  /** Sets the face shapes by name, and all others to 0. It is quicker than 67 dense targets. @param {Record<string, number>} weights */
  morph(weights) {
    const { morphs } = this.#person.body;
    for (const name in weights) if (!morphs.some((morph) => morph.name === name)) throw new Error(`the person has no morph "${name}"`);
    const used = morphs.filter(({ name, vertices }) => (weights[name] || this.#morphs[name]) && vertices.length > 0);
    this.#morphs = { ...weights };
    if (used.length === 0) return;
    const first = Math.min(...used.map(({ vertices }) => vertices[0]));
    this.#upload([{ first, count: Math.max(...used.map(({ vertices }) => vertices[vertices.length - 1])) + 1 - first }]);
  }

  /** Frees what it has on the GPU. The person lives on. */
  dispose() {
    this.#stopWatching();
    releaseTextures(this.#surfaces.splice(0));
    for (const material of this.material) material.dispose();
    this.geometry.dispose();
    this.skeleton.dispose();
  }

  /** @param {Changes} changes */
  #follow({ rebuilt, ranges, joints, colours, surfaces }) {
    const { body } = this.#person;
    if (rebuilt) {
      this.geometry.dispose();
      this.geometry = geometryOf(body);
    }
    this.#upload(rebuilt ? [{ first: 0, count: body.positions.length / 3 }] : ranges);
    if (colours && body.colours) /** @type {THREE.BufferAttribute} */ (this.geometry.getAttribute("color")).set(body.colours).needsUpdate = true;
    if (rebuilt || surfaces) {
      for (const spare of this.material.splice(body.surfaces.length)) spare.dispose();
      body.surfaces.forEach((surface, at) => setMaterial((this.material[at] ??= new THREE.MeshStandardMaterial()), surface, body.colours !== null));
      releaseTextures(this.#surfaces);
      this.#surfaces = [...body.surfaces];
    }
    if (rebuilt || joints) {
      body.joints.forEach((joint, at) => {
        followRest(this.skeleton.bones[at], joint, this.#rests[at]);
        this.skeleton.boneInverses[at].fromArray(joint.inverseBind);
      });
      this.#rests = body.joints;
    }
    // Wide enough for any pose, so that culling need not skin the mesh.
    const height = body.boundsMax[1];
    this.boundingSphere = new THREE.Sphere(new THREE.Vector3(0, 0.5 * height, 0), height);
  }

  /** @param {Changes["ranges"]} ranges */
  #upload(ranges) {
    const { body } = this.#person;
    for (const [name, rest, offsets] of /** @type {const} */ ([["position", body.positions, "positionOffsets"], ["normal", body.normals, "normalOffsets"]])) {
      const attribute = /** @type {THREE.BufferAttribute} */ (this.geometry.getAttribute(name));
      for (const { first, count } of ranges) {
        attribute.array.set(rest.subarray(3 * first, 3 * (first + count)), 3 * first);
        for (const morph of body.morphs.filter((each) => this.#morphs[each.name])) {
          morph.vertices.forEach((vertex, at) => {
            for (let axis = 0; axis < 3 && vertex >= first && vertex < first + count; axis++)
              attribute.array[3 * vertex + axis] += this.#morphs[morph.name] * morph[offsets][3 * at + axis];
          });
        }
        attribute.addUpdateRange(3 * first, 3 * count);
        attribute.needsUpdate = true;
      }
    }
  }
}
