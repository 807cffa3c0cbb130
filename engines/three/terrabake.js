// Draws a terrabake bundle in three.js, with WebGLRenderer:
//
//     import { loadTerrain } from "./bundle/three/terrabake.js";
//     const terrain = await loadTerrain("./bundle/");
//     scene.add(terrain);
import * as THREE from "three";
import { BundleFiles } from "./files.js";
import { Ground } from "./ground.js";
import { Shading } from "./shading.js";
import { loadVegetation } from "./vegetation.js";

/** Move, turn and scale it as any other object. It is a LOD because a renderer calls those with its camera. */
export class Terrain extends THREE.LOD {
    /** The moment of the wind, the ripples and the rain, in seconds. With null they follow the clock. */
    time = null;
    /** The picture's height in pixels, by which plants choose their detail. */
    screenHeight = (globalThis.innerHeight ?? 1000) * (globalThis.devicePixelRatio ?? 1);
    /** The most triangles that trees, bushes, boulders and the meadow may take. */
    plantTriangles = 2_000_000;

    #shading;
    #ground;
    #vegetation;
    #start = performance.now();

    constructor(manifest, shading, ground, vegetation) {
        super();
        this.name = "terrain";
        this.manifest = manifest;
        /** `tuning.value` and `terrain.value` may be changed at any time. */
        this.uniforms = shading.uniforms;
        this.#shading = shading;
        this.#ground = ground;
        this.#vegetation = vegetation;
    }

    /** The height of the highest ground over a point of the terrain's own space, or null off its edge. */
    heightAt(x, z) {
        return this.#ground.at(x, z)?.height ?? null;
    }

    update(camera) {
        const view = camera.matrixWorld.clone().invert().multiply(this.matrixWorld);
        const seconds = this.time ?? (performance.now() - this.#start) / 1000;
        this.#shading.setFrame(view, !camera.isOrthographicCamera, seconds);
        this.#vegetation.update(view, camera.projectionMatrix, this.screenHeight, this.plantTriangles);
    }

    dispose() {
        this.traverse((part) => part.geometry?.dispose());
        this.#shading.dispose();
    }
}

function backdropMesh(shading) {
    const corners = new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
    const mesh = shading.mesh("backdrop", new THREE.BufferGeometry().setAttribute("position", corners));
    Object.assign(mesh.material, { depthTest: false, depthWrite: false, side: THREE.DoubleSide });
    return Object.assign(mesh, { frustumCulled: false, renderOrder: -Infinity, raycast() {} });
}

/**
 * @param {string | URL} url The bundle's folder, or its terrain.json.
 * @param {object} [options]
 * @param {boolean} [options.backdrop] Whether to draw the sky, or a model's backdrop. By default only at life size.
 * @param {boolean} [options.grass] False leaves the grass out.
 * @param {THREE.Vector3} [options.sun] The direction to another sun, which casts no shadows: those are baked.
 * @returns {Promise<Terrain>}
 */
export async function loadTerrain(url, { backdrop, grass = true, sun } = {}) {
    const files = new BundleFiles(url);
    const manifest = await files.manifest();
    const { water, markings } = manifest;
    const [shading, land, waters, marks, shapes] = await Promise.all([
        Shading.load(files, manifest, sun),
        files.geometries(manifest.mesh),
        files.geometries(water?.mesh),
        files.geometries(markings?.mesh),
        files.texture(markings?.shapes),
    ]);
    const ground = new Ground(land.ground);
    const species = manifest.scatter.filter(({ kind }) => grass || kind !== "grass");
    const vegetation = await loadVegetation(files, species, manifest.size, shading, ground);

    const terrain = new Terrain(manifest, shading, ground, vegetation);
    for (const [name, geometry] of Object.entries({ ...land, ...waters })) terrain.add(shading.mesh(name, geometry));
    if (marks.markings) terrain.add(shading.mesh("markings", marks.markings, { cutout: shapes }));
    if (backdrop ?? manifest.look === "life") terrain.add(backdropMesh(shading));
    return terrain.add(vegetation);
}
