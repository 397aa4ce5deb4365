// package.mjs KKHUMAN PACK: uses the installed npm package in Node, as a server or a build step would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { open } from "kkhuman";
import { Figure } from "kkhuman/three";
import { AnimationMixer, Object3D, Vector3 } from "three";

const [command, pack] = process.argv.slice(2);

/** @param {string[]} words */
const nativeHash = (...words) => JSON.parse(execFileSync(command, ["info", ...words, "--json", "--pack", pack], { encoding: "utf8" })).hash;

const people = await open();
assert.equal(people.catalogue.kernel, "wasm");

const [person, twin] = await Promise.all([people.bake({ seed: 7 }, { faceShapes: true }), people.bake({ seed: 7 })]);
assert.equal(await person.hash(), nativeHash("random:7", "--face"));
assert.equal(person.body.surfaces[0].images.colour, twin.body.surfaces[0].images.colour, "people share images");
const small = await people.bake(person.code, { budget: "crowd" });
assert.equal(await small.hash(), nativeHash(person.code, "--budget", "crowd"));
assert.equal(new TextDecoder().decode((await small.glb()).subarray(0, 4)), "glTF");

// A failure names its cause, and changes nothing.
const { code } = person;
await assert.rejects(person.edit({ sliders: { "macrodetails/Age": 0.9, "macrodetails/Gendr": 1 } }), /Gender/);
await assert.rejects(people.bake("kh2.damaged"), /code/);
await assert.rejects(person.edit(/** @type {any} */ ({ slider: {} })), /no field "slider"/);
await assert.rejects(person.edit({ items: [{ slot: "hair", properties: { tip: 0.5 } }] }), /three numbers/);
await assert.rejects(open({ pack: new ArrayBuffer(64) }), /pack/);
/** @type {[any, any, RegExp][]} */
const slips = [
  [7, {}, /plain object/],
  [{ sliders: new Map() }, {}, /plain object/],
  [{ remove: [{ slot: "clothes", item: "jeans" }] }, {}, /no field "item"/],
  [{ items: [{ slot: "hair", tip: [1, 0, 0] }] }, {}, /no field "tip"/],
  [{ items: [{ slot: "hair", properties: { tip: "100" } }] }, {}, /not text/],
  [{}, { face: true }, /no field "face"/],
  [{}, { lod: "high" }, /lod/],
];
for (const [look, options, cause] of slips) await assert.rejects(people.bake(look, options), cause);
await assert.rejects(person.clip(undefined, /** @type {any} */ ("walk.bvh")), /bytes/);
const reused = { sliders: {} };
const unchanged = person.edit(reused);
reused.sliders = { "macrodetails/Age": 0.9 };
await unchanged;
assert.equal(person.code, code);

const other = await open({ pack: readFileSync(pack) });
assert.equal(other.catalogue.packId, people.catalogue.packId);
other.close();

// Drags merge, and what they send leaves the figure as a fresh bake would.
const figure = new Figure(person);
const nose = "nose/nose-scale-horiz-decr|incr";
const [first, last] = [0.2, 1].map((value) => person.drag({ [nose]: value }));
assert.equal(first, last);
const moved = (await last).ranges.reduce((sum, range) => sum + range.count, 0);
assert.ok(moved > 0 && moved < person.body.positions.length / 6);
await person.edit({ sliders: { "macrodetails-height/Height": 0.8 }, items: [{ slot: "beard", name: "goatee" }] });
const fresh = await people.bake(person.code, { faceShapes: true });
assert.equal(fresh.look.sliders[nose], 1);
assert.deepEqual(figure.geometry.getAttribute("position").array, fresh.body.positions);

figure.morph({ jawOpen: 1 });
assert.notDeepEqual(figure.geometry.getAttribute("position").array, fresh.body.positions);
figure.morph({});
assert.deepEqual(figure.geometry.getAttribute("position").array, fresh.body.positions);

// In three.js's own mixer, a foot's socket keeps near the floor and strides.
const shoe = new Object3D();
const mixer = new AnimationMixer(figure);
const walk = await person.clip("walk");
const sole = (await person.sockets()).foot_l;
assert.ok(sole.width > 0.15 && sole.width < 0.4);
shoe.scale.setScalar(2);
figure.hold(shoe, sole);
assert.equal(shoe.scale.x, 2);
mixer.clipAction(figure.animation(walk)).play();
const path = Array.from({ length: 12 }, () => mixer.update(walk.duration / 12) && shoe.getWorldPosition(new Vector3()));
assert.ok(Math.abs(Math.min(...path.map(({ y }) => y))) < 0.02);
assert.ok(Math.max(...path.map(({ z }) => z)) - Math.min(...path.map(({ z }) => z)) > 0.4);

// A drag lengthens the bones, and leaves the pose alone.
const turns = () => figure.skeleton.bones.filter(({ name }) => /^(finger|upperleg)/.test(name)).map((bone) => bone.quaternion.clone());
const posed = turns();
await person.drag({ "macrodetails-height/Height": 0.3 });
assert.ok(posed.length > 30 && turns().every((turn, at) => turn.angleTo(posed[at]) < 0.1));
const shin = person.body.joints.findIndex(({ name }) => name === "lowerleg01.L");
assert.deepEqual(figure.skeleton.bones[shin].position.toArray(), [...person.body.joints[shin].translation]);

// An image that everybody let go of comes again with its pixels, even after a request that could not be sent.
figure.dispose();
await Promise.all([person, twin, small, fresh].map((each) => each.dispose()));
await assert.rejects(person.hash(), /disposed/);
await assert.rejects(people.bake(/** @type {any} */ ({ seed: () => 7 })));
const again = await people.bake(code);
assert.ok(again.body.surfaces.every(({ images }) => Object.values(images).every((image) => image.pixels.length === 4 * image.width * image.height)));
people.close();
await assert.rejects(again.hash(), /closed/);
console.log("The npm package bakes in Node as the command does.");
