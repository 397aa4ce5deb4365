// Runs in the browser: loads a .vrm with @pixiv/three-vrm, and poses it, blinks, looks aside and swings its hair and skirt.
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import * as THREE from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { positions } from "./in_three.js";

/** @import { VRM, VRMHumanBoneName } from "@pixiv/three-vrm" */

const STEP = 1 / 60;
const CELL = { width: 300, height: 450, count: 6 };

/** @param {VRM} vrm @param {string} material */
function surfaces(vrm, material) {
  const meshes = /** @type {THREE.SkinnedMesh[]} */ (vrm.scene.getObjectsByProperty("isSkinnedMesh", true));
  return meshes.filter((mesh) => /** @type {THREE.Material} */ (mesh.material).name === material);
}

/** A surface's vertices, in the avatar's own space. @param {VRM} vrm @param {string} material */
function vertices(vrm, material) {
  return positions(vrm.scene, surfaces(vrm, material)).map((point) => vrm.scene.worldToLocal(new THREE.Vector3(...point)));
}

/** @param {VRM} vrm @param {VRMHumanBoneName} bone */
function place(vrm, bone) {
  return vrm.humanoid.getRawBoneNode(bone)?.getWorldPosition(new THREE.Vector3()) ?? new THREE.Vector3(NaN, NaN, NaN);
}

/** @param {VRM} vrm @param {number} seconds @param {(time: number) => void} [move] */
function play(vrm, seconds, move) {
  for (let time = STEP; time <= seconds; time += STEP) {
    move?.(time);
    vrm.scene.updateMatrixWorld(true);
    vrm.update(STEP);
  }
  vrm.scene.updateMatrixWorld(true);
}

/** @param {THREE.Vector3[]} before @param {THREE.Vector3[]} after */
function farthestMove(before, after) {
  return after.reduce((most, point, at) => Math.max(most, point.distanceTo(before[at])), 0);
}

/** The surface that someone in front sees at the left pupil. @param {VRM} vrm */
function seenAtPupil(vrm) {
  const ray = new THREE.Raycaster(place(vrm, "leftEye").add(new THREE.Vector3(0, 0, 1)), new THREE.Vector3(0, 0, -1));
  const [hit] = ray.intersectObjects([...surfaces(vrm, "skin"), ...surfaces(vrm, "eyes")]);
  return /** @type {THREE.Material} */ (/** @type {THREE.Mesh} */ (hit.object).material).name;
}

/** A row of pictures, each of the avatar as it is when `shoot` is called. @param {VRM} vrm */
function contactSheet(vrm) {
  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(CELL.count * CELL.width, CELL.height);
  renderer.setScissorTest(true);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 2, 3);
  const scene = new THREE.Scene().add(vrm.scene, sun, new THREE.HemisphereLight(0xffffff, 0x807870, 1.4));
  scene.background = new THREE.Color(0x8a909a);
  let cell = 0;
  /** @param {VRMHumanBoneName} bone @param {number} distance negative from behind */
  function shoot(bone, distance) {
    const camera = new THREE.PerspectiveCamera(21, CELL.width / CELL.height, 0.1, 20);
    camera.position.copy(place(vrm, bone)).add(new THREE.Vector3(0.15 * distance, 0, distance));
    camera.lookAt(place(vrm, bone));
    renderer.setViewport(cell * CELL.width, 0, CELL.width, CELL.height);
    renderer.setScissor(cell++ * CELL.width, 0, CELL.width, CELL.height);
    renderer.render(scene, camera);
  }
  return { shoot, png: () => renderer.domElement.toDataURL().split(",")[1] };
}

/** @param {VRM} vrm @param {ReturnType<typeof contactSheet>} sheet */
function tryFace(vrm, sheet) {
  const open = seenAtPupil(vrm);
  vrm.expressionManager?.setValue("blink", 1);
  play(vrm, STEP);
  const shut = seenAtPupil(vrm);
  sheet.shoot("head", 1.2);
  vrm.expressionManager?.resetValues();
  play(vrm, STEP);
  const ahead = vertices(vrm, "eyes");
  const front = ahead.reduce((best, point, at) => (point.z > ahead[best].z ? at : best), 0);
  vrm.lookAt?.lookAt(place(vrm, "leftEye").add(new THREE.Vector3(0.4, 0, 1)));
  play(vrm, STEP);
  const pupilShift = vertices(vrm, "eyes")[front].x - ahead[front].x;
  vrm.expressionManager?.setValue("happy", 1);
  play(vrm, STEP);
  sheet.shoot("head", 1.2);
  return { open, shut, pupilShift };
}

/** @param {VRM} vrm @param {ReturnType<typeof contactSheet>} sheet */
function trySprings(vrm, sheet) {
  const places = () => ["hair", "long skirt"].map((material) => vertices(vrm, material));
  /** @param {THREE.Vector3[][]} before */
  const moves = (before) => places().map((after, at) => farthestMove(before[at], after));
  const styled = places();
  play(vrm, 2);
  const sag = moves(styled);
  const resting = places();
  play(vrm, 0.25, (time) => vrm.scene.position.setX(3 * time * time));
  const swing = moves(resting);
  sheet.shoot("neck", 2);
  sheet.shoot("hips", -5);
  play(vrm, 4);
  return { sag, swing, unsettled: moves(resting) };
}

/** Lengths are in metres. @param {string} url */
export async function examine(url) {
  const gltf = await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(url);
  /** @type {VRM} */
  const vrm = gltf.userData.vrm;
  const sheet = contactSheet(vrm);
  sheet.shoot("hips", 7);
  const armDroop = place(vrm, "leftUpperArm").y - place(vrm, "leftHand").y;
  const springs = trySprings(vrm, sheet);
  vrm.scene.position.setX(0);
  vrm.scene.updateMatrixWorld(true);
  vrm.springBoneManager?.reset();
  const face = tryFace(vrm, sheet);

  const outstretched = vertices(vrm, "skin");
  const fingertip = outstretched.reduce((best, point, at) => (point.x > outstretched[best].x ? at : best), 0);
  vrm.humanoid.getNormalizedBoneNode("leftUpperArm")?.rotation.set(0, 0, -1.2);
  vrm.humanoid.getNormalizedBoneNode("rightLowerArm")?.rotation.set(0, 1.4, 0);
  vrm.humanoid.getNormalizedBoneNode("leftLowerLeg")?.rotation.set(1, 0, 0);
  vrm.humanoid.getNormalizedBoneNode("head")?.rotation.set(0, 0, 0.4);
  play(vrm, 1);
  sheet.shoot("hips", 5.5);
  const found = {
    meta: /** @type {import("@pixiv/three-vrm").VRM1Meta} */ (vrm.meta),
    bones: Object.keys(vrm.humanoid.humanBones).length,
    presets: Object.keys(vrm.expressionManager?.presetExpressionMap ?? {}).length,
    springJoints: vrm.springBoneManager?.joints.size ?? 0,
    armDroop,
    fingertipDrop: outstretched[fingertip].y - vertices(vrm, "skin")[fingertip].y,
    ...face,
    ...springs,
  };
  return { found, png: sheet.png() };
}
