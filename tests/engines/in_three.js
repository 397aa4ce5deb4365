// Runs in the browser: imports a .glb as a three.js program would, poses it, and reports for compare.py.
import * as THREE from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

/** Each vertex as three.js morphs and skins it. @param {THREE.Object3D} root @param {THREE.SkinnedMesh[]} meshes */
export function positions(root, meshes) {
  root.updateMatrixWorld(true);
  return meshes.flatMap((mesh) =>
    Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
      mesh.localToWorld(mesh.getVertexPosition(vertex, new THREE.Vector3())).toArray(),
    ),
  );
}

/** The body and the face, side by side. @param {THREE.Object3D} root @param {number} height */
function photograph(root, height) {
  const [width, tall] = [400, 600];
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(2 * width, tall);
  renderer.setScissorTest(true);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 2, 3);
  const scene = new THREE.Scene().add(root, sun, new THREE.HemisphereLight(0xffffff, 0x807870, 1.4));
  scene.background = new THREE.Color(0x8a909a);
  [
    [height / 2, 3 * height],
    [height - 0.17, 1.5],
  ].forEach(([level, distance], at) => {
    const camera = new THREE.PerspectiveCamera(21, width / tall, 0.1, 20);
    camera.position.set(0.5 * distance, level, 0.866 * distance);
    camera.lookAt(0, level, 0);
    renderer.setViewport(at * width, 0, width, tall);
    renderer.setScissor(at * width, 0, width, tall);
    renderer.render(scene, camera);
  });
  return { png: renderer.domElement.toDataURL().split(",")[1], drawn: renderer.info.render.triangles };
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} stem */
export async function examine(stem) {
  const wanted = await (await fetch(`${stem}.json`)).json();
  const gltf = await new GLTFLoader().loadAsync(`${stem}.glb`);
  const meshes = /** @type {THREE.SkinnedMesh[]} */ (gltf.scene.getObjectsByProperty("isSkinnedMesh", true));
  const rest = positions(gltf.scene, meshes);

  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations.filter((clip) => clip.name === wanted.clip)[0]).play();
  mixer.setTime(wanted.time);
  for (const { morphTargetDictionary = {}, morphTargetInfluences = [] } of meshes)
    for (const [name, weight] of Object.entries(wanted.expression))
      morphTargetInfluences[morphTargetDictionary[name]] = weight;
  const pairs = positions(gltf.scene, meshes).flatMap((posed, vertex) => [...rest[vertex], ...posed]);

  const found = {
    version: `three.js r${THREE.REVISION}`,
    joints: meshes[0].skeleton.bones.length,
    morphs: Object.keys(meshes[0].morphTargetDictionary ?? {}).length,
    triangles: meshes.reduce((sum, mesh) => sum + (mesh.geometry.index?.count ?? 0) / 3, 0),
    clips: gltf.animations.map((clip) => clip.name),
  };
  const height = rest.reduce((most, point) => Math.max(most, point[1]), 0);
  const tinted = meshes.some((mesh) => mesh.geometry.hasAttribute("color"));
  return { found, tinted, vertices: toBase64(new Uint8Array(new Float32Array(pairs).buffer)), ...photograph(gltf.scene, height) };
}
