// The lights, the floor and the camera.
import * as THREE from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";

/** @param {number} colour @param {number} strength @param {[number, number, number]} place */
function lamp(colour, strength, place) {
  const light = new THREE.DirectionalLight(colour, strength);
  light.position.set(...place);
  return light;
}

function keyLight() {
  const light = lamp(0xfff8f0, 1.9, [2, 3.6, 4]);
  light.castShadow = true;
  light.shadow.mapSize.set(2048, 2048);
  light.shadow.radius = 5;
  light.shadow.normalBias = 0.012;
  light.shadow.intensity = 0.8;
  Object.assign(light.shadow.camera, { left: -1.2, right: 1.2, bottom: -0.6, top: 2.1, near: 2, far: 10 });
  return light;
}

function backdrop() {
  const size = 256;
  const canvas = new OffscreenCanvas(size, size);
  const brush = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const glow = brush.createRadialGradient(size / 2, size / 2, 0, size / 2, size / 2, 0.75 * size);
  glow.addColorStop(0, "#a3a9b6");
  glow.addColorStop(1, "#565c6a");
  brush.fillStyle = glow;
  brush.fillRect(0, 0, size, size);
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
}

export class Studio {
  scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(24, 1, 0.1, 30);
  #renderer;
  #controls;
  /** Where the camera is gliding to. @type {{ height: number, distance: number } | undefined} */ #goal;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    // A canvas with alpha would let the page shine through the hair's soft edges.
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (!context) throw new Error("This page needs WebGL 2.");
    this.#renderer = new THREE.WebGLRenderer({ canvas, context: /** @type {any} */ (context) });
    this.scene.background = backdrop();
    this.#renderer.shadowMap.enabled = true;
    const floor = new THREE.Mesh(new THREE.CircleGeometry(4), new THREE.ShadowMaterial({ opacity: 0.3 }));
    floor.rotation.x = -Math.PI / 2;
    floor.receiveShadow = true;
    const sky = new THREE.HemisphereLight(0xf0f4ff, 0x9c9088, 1.5);
    this.scene.add(floor, sky, keyLight(), lamp(0xdce6ff, 0.5, [-4, 1, 2]), lamp(0xffffff, 1.1, [-3, 1.5, -4]));

    this.#camera.position.set(1.4, 1.3, 4.6);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.target.y = 0.9;
    Object.assign(this.#controls, { minDistance: 0.4, maxDistance: 10, maxPolarAngle: 1.7 });
    this.#controls.addEventListener("start", () => (this.#goal = undefined));
  }

  /** @param {number} stature in metres @param {boolean} face */
  frame(stature, face) {
    const shown = Math.max(stature, 1.7); // so that a short person looks short
    this.#goal = face ? { height: stature - 0.17, distance: 1.2 } : { height: 0.49 * shown, distance: 2.9 * shown };
  }

  /** @param {number} step seconds since the last frame */
  draw(step) {
    if (this.#goal) {
      const { target } = this.#controls;
      const share = 1 - Math.exp(-7 * step);
      const offset = this.#camera.position.clone().sub(target);
      target.lerp(new THREE.Vector3(0, this.#goal.height, 0), share);
      offset.setLength(THREE.MathUtils.lerp(offset.length(), this.#goal.distance, share));
      this.#camera.position.addVectors(target, offset);
    }
    this.#controls.update();
    this.#fitCanvas();
    this.#renderer.render(this.scene, this.#camera);
  }

  #fitCanvas() {
    const canvas = this.#renderer.domElement;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.floor(size * Math.min(devicePixelRatio, 2)),
    );
    if (canvas.width === width && canvas.height === height) return;
    this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / height;
    this.#camera.updateProjectionMatrix();
  }
}
