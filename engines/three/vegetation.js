// Grass and species as instances. For each view, a plant takes the level of detail that its size on the screen calls
// for, and far ones are thinned while the rest grow to cover for them.
import * as THREE from "three";
import { Cover } from "./cover.js";

/** The columns of an instance table. */
const ROW = 11;
const SCALE = 7;
const COLOUR = 8;

/** A plant's size in pixels where thinning starts, and where it has taken all. */
const SPECIES_PIXELS = [4, 0.6];
const TUFT_PIXELS = [26, 4];
const FADE_START = 0.75;
const MOST_GROWTH = 1.4;
const FOLIAGE_SWAY = 0.1;
const GOLDEN_RATIO = 0.6180339887498949;

const LINEAR = Array.from({ length: 256 }, (_, byte) => new THREE.Color(byte).b);

/** Each plant has a rank from 0 to 1, and those of the lowest ranks are kept. */
class Thinning {
    constructor(start, end) {
        Object.assign(this, { start, end });
    }

    lastRank(distance) {
        return distance < this.end ? (this.start / Math.max(distance, this.start)) ** 2 / FADE_START : 0;
    }

    /** The factor for a plant's scale. It falls smoothly to zero, so that no plant pops. */
    growth(distance, rank) {
        const last = this.lastRank(distance);
        if (rank >= last) return 0;
        const cover = Math.min(Math.max(distance / this.start, 1) ** 0.25, MOST_GROWTH);
        return cover * Math.min((1 - rank / last) / (1 - FADE_START), 1) * Math.min(3 * (1 - distance / this.end), 1);
    }
}

/** The parts of one level of detail, which share their instances. */
class Batch {
    count = 0;
    #buffer;

    constructor(meshes, triangles) {
        Object.assign(this, { meshes, triangles });
        this.#allocate(new Float32Array(64 * ROW));
    }

    #allocate(values) {
        this.#buffer = new THREE.InstancedInterleavedBuffer(values, ROW).setUsage(THREE.DynamicDrawUsage);
        for (const { geometry } of this.meshes) {
            geometry.dispose(); // Or three.js would keep to the earlier buffer's length.
            geometry.setAttribute("plant_place", new THREE.InterleavedBufferAttribute(this.#buffer, 4, 0));
            geometry.setAttribute("plant_rotation", new THREE.InterleavedBufferAttribute(this.#buffer, 4, 4));
            geometry.setAttribute("plant_tint", new THREE.InterleavedBufferAttribute(this.#buffer, 3, 8));
        }
    }

    add(table, row, growth) {
        if (this.count === this.#buffer.count) {
            const larger = new Float32Array(2 * this.count * ROW);
            larger.set(this.#buffer.array);
            this.#allocate(larger);
        }
        const out = this.#buffer.array;
        const at = ROW * this.count++;
        for (let i = 0; i < 3; ++i) out[at + i] = table[row + i];
        out[at + 3] = table[row + SCALE] * growth;
        for (let i = 0; i < 4; ++i) out[at + 4 + i] = table[row + 3 + i];
        for (let i = 0; i < 3; ++i) out[at + 8 + i] = LINEAR[table[row + COLOUR + i]];
    }

    upload() {
        for (const mesh of this.meshes) {
            mesh.geometry.instanceCount = this.count;
            mesh.visible = this.count > 0;
        }
        if (this.count === 0) return;
        this.#buffer.clearUpdateRanges();
        this.#buffer.addUpdateRange(0, this.count * ROW);
        this.#buffer.needsUpdate = true;
    }
}

/** One species. */
class Stand {
    constructor(entry, geometries, textures, shading) {
        const points = Object.values(geometries).flatMap(({ attributes: { position } }) =>
            Array.from({ length: position.count }, (_, i) => new THREE.Vector3().fromBufferAttribute(position, i)),
        );
        this.reach = points.reduce((most, point) => Math.max(most, point.length()), 1e-9);
        this.height = points.reduce((most, point) => Math.max(most, point.y), 1e-9);
        this.usualScale = (entry.scale_range[0] + entry.scale_range[1]) / 2;

        const isGrass = (this.isGrass = entry.kind === "grass");
        const meshOf = ({ node, texture, is_foliage, faces_eye }) => {
            const geometry = new THREE.InstancedBufferGeometry().setIndex(geometries[node].index);
            Object.assign(geometry.attributes, geometries[node].attributes);
            const own = { plant_form: [this.height, isGrass ? 1 : is_foliage ? FOLIAGE_SWAY : 0, faces_eye ? 1 : 0] };
            if (texture >= 0) own.cutout = textures[texture];
            const mesh = shading.mesh(isGrass ? "grass" : "plant", geometry, own);
            return Object.assign(mesh, { name: entry.name, frustumCulled: false, raycast() {} });
        };
        this.batches = entry.levels.map(({ parts, triangles }) => new Batch(parts.map(meshOf), triangles));
        // Slower than the area would have it, since the outline of a mesh of few triangles shows even when small.
        this.leastPixels = entry.levels.map(({ triangles }) => triangles ** 0.75);
    }

    #consider(sight, thinning, table, row, rank) {
        const { eye } = sight;
        const square = (table[row] - eye.x) ** 2 + (table[row + 1] - eye.y) ** 2 + (table[row + 2] - eye.z) ** 2;
        const distance = Math.sqrt(square);
        const growth = thinning.growth(distance, rank);
        const reach = this.reach * table[row + SCALE];
        if (!(growth > 0) || !sight.maySee(table[row], table[row + 1], table[row + 2], reach * growth)) return;
        const pixels = (reach * sight.focalPixels) / distance;
        let level = 0;
        while (level + 1 < this.batches.length && pixels < this.leastPixels[level]) ++level;
        this.batches[level].add(table, row, growth);
    }

    /** Returns the triangles that it chose. */
    select(sight) {
        for (const batch of this.batches) batch.count = 0;
        const span = (this.isGrass ? this.height : this.reach) * this.usualScale * sight.focalPixels;
        const [start, end] = (this.isGrass ? TUFT_PIXELS : SPECIES_PIXELS).map((pixels) => span / pixels);
        const last = Math.min(end, this.cover?.range ?? end);
        const thinning = new Thinning(Math.min(start, last / 3), last);
        if (this.cover) {
            this.cover.visit(sight, thinning, (table, row, rank) => this.#consider(sight, thinning, table, row, rank));
        } else {
            for (let i = 0; i * ROW < this.table.length; ++i) {
                this.#consider(sight, thinning, this.table, i * ROW, (i * GOLDEN_RATIO) % 1);
            }
        }
        return this.batches.reduce((sum, { count, triangles }) => sum + count * triangles, 0);
    }

    showAll() {
        for (let row = 0; row < this.table.length; row += ROW) this.batches[0].add(this.table, row, 1);
        this.batches[0].upload();
    }
}

class Vegetation extends THREE.Group {
    #stands;
    #lastView;
    #detail = 1;

    constructor(stands, fixed) {
        super();
        this.name = "vegetation";
        this.#stands = stands;
        for (const { batches } of [...stands, ...fixed]) {
            for (const mesh of batches.flatMap(({ meshes }) => meshes)) this.add(mesh);
        }
    }

    update(view, projection, screenHeight, mostTriangles) {
        const key = String([view.elements, projection.elements, screenHeight, mostTriangles]);
        if (key === this.#lastView) return;
        this.#lastView = key;
        const frustum = new THREE.Frustum().setFromProjectionMatrix(projection.clone().multiply(view));
        const sphere = new THREE.Sphere();
        const sight = {
            eye: new THREE.Vector3().setFromMatrixPosition(view.clone().invert()),
            maySee(x, y, z, radius) {
                sphere.center.set(x, y, z);
                // In a headset this is one frustum for both eyes, and the head turns on while the frame is drawn.
                sphere.radius = radius + 0.05 * sphere.center.distanceTo(this.eye);
                return frustum.intersectsSphere(sphere);
            },
        };
        // With no perspective, all is as large as it would be at the terrain's middle.
        const depth = projection.elements[11] === 0 ? new THREE.Vector3().setFromMatrixPosition(view).length() : 1;
        for (let tries = 0; tries < 48; ++tries) {
            sight.focalPixels = (this.#detail * depth * projection.elements[5] * screenHeight) / 2;
            const triangles = this.#stands.reduce((sum, stand) => sum + stand.select(sight), 0);
            if (triangles > mostTriangles) {
                this.#detail *= 0.84;
                continue;
            }
            if (triangles < 0.6 * mostTriangles && this.#detail < 1) {
                this.#detail = Math.min(this.#detail / 0.84, 1);
                this.#lastView = null;
            }
            break;
        }
        for (const stand of this.#stands) stand.batches.forEach((batch) => batch.upload());
    }
}

export async function loadVegetation(files, entries, size, shading, ground) {
    const load = async (entry) => {
        const options = { srgb: true, repeats: entry.kind !== "grass" };
        const [geometries, textures, table, [density]] = await Promise.all([
            files.geometries(entry.parts),
            Promise.all(entry.textures.map((texture) => files.cutout(texture, options))),
            entry.cover ? null : files.table(entry.table),
            files.pixels(entry.cover ? [entry.cover.density] : []),
        ]);
        const stand = Object.assign(new Stand(entry, geometries, textures, shading), { table });
        const largest = MOST_GROWTH * stand.reach * entry.scale_range[1];
        if (density) stand.cover = new Cover(entry, density, size, ground, largest);
        // A model's tufts are few enough to draw them all, always.
        stand.isFixed = stand.isGrass && !density;
        if (stand.isFixed) stand.showAll();
        return stand;
    };
    const stands = await Promise.all(entries.map(load));
    return new Vegetation(stands.filter((stand) => !stand.isFixed), stands.filter((stand) => stand.isFixed));
}
