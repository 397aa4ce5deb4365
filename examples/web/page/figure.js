// A kkh_body as a three.js mesh. The library poses it, and the GPU skins it.
import * as THREE from "three";

/** @import { Body, Image, Surface } from "./module.js" */

const MASK = 1;
const BLEND = 2;

/** @param {Image | undefined} image */
function textureOf(image) {
  if (!image) return null;
  const texture = new THREE.DataTexture(image.pixels, image.width, image.height);
  texture.colorSpace = image.slot === 0 ? THREE.SRGBColorSpace : THREE.NoColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}

/** @param {Surface} surface @param {boolean} vertexColors */
function materialOf(surface, vertexColors) {
  const [map, normalMap, finish] = [0, 1, 2].map((slot) => textureOf(surface.images.find((one) => one.slot === slot)));
  return new THREE.MeshStandardMaterial({
    color: new THREE.Color().fromArray(surface.colour),
    opacity: surface.colour[3],
    vertexColors,
    map,
    normalMap,
    normalScale: new THREE.Vector2(1, -1), // glTF's images start at the top, and there are no tangents
    metalnessMap: finish,
    roughnessMap: finish,
    metalness: surface.metallic,
    roughness: surface.roughness,
    alphaTest: surface.alphaMode === MASK ? surface.alphaCutoff : 0,
    alphaToCoverage: surface.alphaMode === MASK,
    transparent: surface.alphaMode === BLEND,
    depthWrite: surface.alphaMode !== BLEND,
    side: surface.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
  });
}

/** @param {Body} body */
function geometryOf(body) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(body.positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(body.normals, 3));
  geometry.setAttribute("uv", new THREE.BufferAttribute(body.uvs, 2));
  geometry.setAttribute("skinIndex", new THREE.BufferAttribute(body.joints, 4));
  geometry.setAttribute("skinWeight", new THREE.BufferAttribute(body.weights, 4));
  if (body.colours) geometry.setAttribute("color", new THREE.BufferAttribute(body.colours, 4, true));
  geometry.setIndex(new THREE.BufferAttribute(body.indices, 1));
  body.surfaces.forEach((surface, at) => geometry.addGroup(surface.first, surface.count, at));
  return geometry;
}

export class Figure {
  /** @param {Body} body */
  constructor(body) {
    const materials = body.surfaces.map((surface) => materialOf(surface, body.colours !== null));
    this.mesh = new THREE.SkinnedMesh(geometryOf(body), materials);
    // Bones with no parents and no bind pose of their own, whose matrices are the skinning matrices.
    const bones = Array.from({ length: body.jointCount }, () => new THREE.Bone());
    this.mesh.bind(new THREE.Skeleton(bones), new THREE.Matrix4());
    this.mesh.castShadow = this.mesh.receiveShadow = true;
    this.mesh.frustumCulled = false;
  }

  /** @param {Float32Array} matrices */
  pose(matrices) {
    this.mesh.skeleton.bones.forEach((bone, at) => bone.matrixWorld.fromArray(matrices, 16 * at));
  }

  /** @param {[first: number, count: number][]} ranges of the vertices that moved */
  upload(ranges) {
    for (const name of ["position", "normal"]) {
      const attribute = /** @type {THREE.BufferAttribute} */ (this.mesh.geometry.getAttribute(name));
      for (const [first, count] of ranges) attribute.addUpdateRange(3 * first, 3 * count);
      if (ranges.length > 0) attribute.needsUpdate = true;
    }
  }

  dispose() {
    for (const material of this.mesh.material) {
      for (const texture of [material.map, material.normalMap, material.roughnessMap]) texture?.dispose();
      material.dispose();
    }
    this.mesh.geometry.dispose();
    this.mesh.skeleton.dispose();
  }
}
