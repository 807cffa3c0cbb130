// Decodes each kind of small GLB, and holds it against the ordinary one and against `gltfpack -cc` of that:
// node small_glb.mjs TERRABAKE NODE_MODULES DATA
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [program, modules, data] = process.argv.slice(2);
const decoder = path.join(modules, "three/examples/jsm/libs/meshopt_decoder.module.js");
const { MeshoptDecoder } = await import(pathToFileURL(decoder));
await MeshoptDecoder.ready;

const ARRAYS = { 5120: Int8Array, 5121: Uint8Array, 5122: Int16Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
const FULL = { 5120: 127, 5121: 255, 5122: 32767 };

class Glb {
    constructor(file) {
        const bytes = fs.readFileSync(file);
        const length = bytes.readUInt32LE(12);
        this.json = JSON.parse(bytes.subarray(20, 20 + length));
        this.binary = bytes.subarray(28 + length);
    }

    /** All the stored bytes but the pictures'. */
    geometryBytes() {
        const pictures = new Set((this.json.images ?? []).map((image) => image.bufferView));
        const views = this.json.bufferViews.filter((_, number) => !pictures.has(number));
        return views.reduce((sum, view) => sum + (view.extensions?.EXT_meshopt_compression ?? view).byteLength, 0);
    }

    rows(number) {
        const accessor = this.json.accessors[number];
        const view = this.json.bufferViews[accessor.bufferView];
        const coded = view.extensions?.EXT_meshopt_compression;
        const { byteOffset, byteLength } = coded ?? view;
        const stored = this.binary.subarray(byteOffset, byteOffset + byteLength);
        const bytes = new Uint8Array(coded ? view.byteLength : stored);
        if (coded) MeshoptDecoder.decodeGltfBuffer(bytes, coded.count, coded.byteStride, stored, coded.mode, coded.filter);
        const values = new ARRAYS[accessor.componentType](bytes.buffer);
        const stride = values.length / accessor.count;
        const full = accessor.normalized ? FULL[accessor.componentType] : 1;
        const row = (_, i) => Array.from(values.subarray(i * stride, i * stride + WIDTHS[accessor.type]), (v) => v / full);
        return Array.from({ length: accessor.count }, row);
    }

    /** The corners of the terrain's triangles in the scene, three after three. */
    corners() {
        const { mesh, translation = [0, 0, 0], scale = [1, 1, 1] } = this.json.nodes.find(({ name }) => name === "terrain");
        return this.json.meshes[mesh].primitives.flatMap(({ attributes, indices }) => {
            const [positions, normals, coordinates] = ["POSITION", "NORMAL", "TEXCOORD_0"].map((name) =>
                name in attributes ? this.rows(attributes[name]) : [],
            );
            return this.rows(indices).map(([i]) => ({
                position: positions[i].map((value, axis) => value * scale[axis] + translation[axis]),
                normal: normals[i].map((value, axis) => value / scale[axis]),
                uv: coordinates[i] ?? [0, 0],
            }));
        });
    }

    instances(name, column) {
        const node = this.json.nodes.find((node) => node.name === name);
        return this.rows(node.extensions.EXT_mesh_gpu_instancing.attributes[column]);
    }
}

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
const furthest = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));

/** The small file's points are exact, so rounded to floats they are the ordinary file's, within the last bit. */
function assertSameSurface(ordinary, small) {
    const wanted = ordinary.corners();
    const found = small.corners();
    assert.equal(found.length, wanted.length);
    const key = ({ position }) => position.map((value) => Math.fround(Math.abs(value) < 1e-12 ? 0 : value)).join();
    const turned = (corners, i) => [0, 1, 2].map((k) => corners[i - (i % 3) + ((i + k) % 3)]);
    const known = new Map(wanted.map((corner, i) => [turned(wanted, i).map(key).join(" "), corner]));
    found.forEach((corner, i) => {
        const twin = known.get(turned(found, i).map(key).join(" "));
        assert.ok(twin, `no such triangle at ${corner.position}`);
        assert.ok(cosine(corner.normal, twin.normal) > Math.cos((1.5 * Math.PI) / 180), `normal at ${corner.position}`);
        assert.ok(furthest(corner.uv, twin.uv) <= 2 ** -13, `uv at ${corner.position}`);
    });
}

function assertSameGrass(ordinary, small) {
    const pairs = (column) => {
        const found = small.instances("grass", column);
        return ordinary.instances("grass", column).map((row, i) => [row, found[i]]);
    };
    for (const [a, b] of pairs("TRANSLATION")) assert.ok(furthest(a, b) <= 2 ** -15);
    for (const [a, b] of pairs("ROTATION")) assert.ok(Math.abs(cosine(a, b)) > 0.9999);
    for (const [a, b] of [...pairs("SCALE"), ...pairs("_COLOR_0")]) assert.ok(furthest(a, b) < 0.01);
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "terrabake-test-"));
const run = (command, ...words) => execFileSync(command, words, { cwd: folder });
const open = (name) => new Glb(path.join(folder, name));
const picture = [path.join(data, "mountain.png"), "--maps", "64", "--materials", "plain", "--max-triangles", "5k"];
try {
    for (const options of [
        [...picture, "--resolution", "2.56", "--grass", "300"],
        [...picture, "--resolution", "2", "--grass", "off", "--outline", "circle", "--base", "1cm"],
        [path.join(data, "mountain.obj"), "--mesh", "keep", "--grass", "off", "--materials", "desert"],
    ]) {
        run(program, "bake", ...options, "--quiet", "-o", "baked.tbk", "-o", "ordinary.glb");
        run(program, "export", "baked.tbk", "--quiet", "--glb-small", "-o", "small.glb");
        const [ordinary, small] = [open("ordinary.glb"), open("small.glb")];
        assert.deepEqual(small.json.extensionsRequired, ["KHR_mesh_quantization", "EXT_meshopt_compression"]);
        assertSameSurface(ordinary, small);
        if (!options.includes("off")) {
            assertSameGrass(ordinary, small);
            continue; // gltfpack 0.18 drops instances.
        }
        run("gltfpack", "-cc", "-i", "ordinary.glb", "-o", "packed.glb");
        const [ours, theirs] = [small.geometryBytes(), open("packed.glb").geometryBytes()];
        console.log(`${ours} bytes against gltfpack's ${theirs}: ${options.slice(1).join(" ")}`);
        // gltfpack rounds a kept mesh to 14 bits, where its error bound needs 16.
        assert.ok(ours <= theirs * (options.includes("keep") ? 1.05 : 1));
    }
} finally {
    fs.rmSync(folder, { recursive: true });
}
