// Draws a bundle as a user's page would, with the camera that `terrabake preview` has for the same options.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer({ antialias: true });
const scene = new THREE.Scene();
let terrain;

export async function load(folder, options) {
    // The last one is let go only after the next is drawn, so that they may share compiled shaders.
    scene.clear();
    const { loadTerrain } = await import(`${folder}three/terrabake.js`);
    terrain = await loadTerrain(folder, options);
    scene.add(terrain);
}

/** `move` is a scale, a turn about Y in radians and a position, which the terrain and the camera both take. */
export function draw({ size: [width, height], target, distance, azimuth, elevation, fov, time = 0, move }) {
    const camera = new THREE.PerspectiveCamera(fov, width / height, distance / 50, distance * 2000);
    const { degToRad } = THREE.MathUtils;
    camera.position.setFromSphericalCoords(distance, degToRad(90 - elevation), degToRad(180 - azimuth));
    camera.position.add(new THREE.Vector3(...target));
    camera.lookAt(...target);

    const [scale, turn, position] = move ?? [1, 0, [0, 0, 0]];
    terrain.scale.setScalar(scale);
    terrain.rotation.y = turn;
    terrain.position.set(...position);
    terrain.updateMatrix();
    camera.position.applyMatrix4(terrain.matrix);
    camera.quaternion.premultiply(terrain.quaternion);

    Object.assign(terrain, { time, screenHeight: height });
    renderer.setSize(width, height);
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL();
}

export function heights(points) {
    return points.map(([x, z]) => terrain.heightAt(x, z));
}
