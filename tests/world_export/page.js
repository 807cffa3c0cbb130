import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { TilesRenderer } from "3d-tiles-renderer";

/** Draws a tileset on magenta once all that the eye needs has loaded. Points are in the Earth's frame. */
export async function draw({ url, eye, target, pixels, size = [320, 200] }) {
    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(...size);
    const scene = new THREE.Scene();
    scene.background = new THREE.Color(0xff00ff);
    const camera = new THREE.PerspectiveCamera(40, size[0] / size[1], 10, 1e6);
    camera.position.fromArray(eye);
    camera.up.fromArray(eye).normalize();
    camera.lookAt(...target);
    camera.updateMatrixWorld();
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.copy(camera.up).add(new THREE.Vector3(0, 0, 0.7));
    scene.add(sun, new THREE.AmbientLight(0xffffff, 1));

    const tiles = new TilesRenderer(url);
    tiles.manager.addHandler(/\.(glb|gltf)$/, new GLTFLoader(tiles.manager).setMeshoptDecoder(MeshoptDecoder));
    tiles.addEventListener("load-error", ({ url, error }) => console.error(`${url}: ${error}`));
    tiles.errorTarget = pixels;
    tiles.setCamera(camera);
    tiles.setResolutionFromRenderer(camera, renderer);
    scene.add(tiles.group);
    for (let idle = 0; idle < 5; ) {
        scene.updateMatrixWorld();
        tiles.update();
        await new Promise((resolve) => setTimeout(resolve, 30));
        const { queued, downloading, parsing } = tiles.stats;
        idle = tiles.root && !queued && !downloading && !parsing ? idle + 1 : 0;
    }
    renderer.render(scene, camera);

    const ray = new THREE.Raycaster();
    ray.setFromCamera(new THREE.Vector2(), camera);
    const result = {
        picture: renderer.domElement.toDataURL(),
        drawn: [...tiles.visibleTiles].map((tile) => tile.content.uri),
        hit: ray.intersectObject(tiles.group, true)[0]?.point.toArray(),
    };
    tiles.dispose();
    renderer.dispose();
    return result;
}
