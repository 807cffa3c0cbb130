// Plants too many to list, grown round the eye from their density map. The ground is cut into plots, and a plot's
// plants follow from its place alone, so they are the same on every visit, and the same as the viewer's.
import * as THREE from "three";
import { hashOf, random } from "./random.js";

const PLANTS_IN_PLOT = 512;
const MOST_PLOTS_FROM_EYE = { grass: 40, species: 12 };
/** As a share of a plot's side. It hides the sequence's rows. */
const JITTER = { grass: 0.04, species: 0.018 };
const CLUMPS_IN_PLOT = 3;
const MOST_PLOTS_KEPT = 16384;
/** Roberts's R2 sequence, of which every leading part is evenly spread. */
const EVEN_STEP = [0.7548776662466927, 0.5698402909980532];
/** The density map is lossy, and what it adds to bare ground must not grow. */
const DENSITY_NOISE = 6;
const UP = new THREE.Vector3(0, 1, 0);

const { clamp, degToRad, lerp, smoothstep } = THREE.MathUtils;

function bilinear(x, y, value) {
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const along = (row) => lerp(value(left, row), value(left + 1, row), x - left);
    return lerp(along(top), along(top + 1), y - top);
}

export class Cover {
    #plots = new Map();

    /** `entry` is the species' in terrain.json, `density` the pixels of its map, and `reach` its largest plant's. */
    constructor(entry, density, size, ground, reach) {
        Object.assign(this, { entry, density, size, ground, reach });
        this.seed = entry.cover.seed;
        this.plotSide = Math.sqrt(PLANTS_IN_PLOT / Math.fround(entry.cover.per_square_metre));
        this.range = MOST_PLOTS_FROM_EYE[entry.kind] * this.plotSide;
    }

    #densityAt(x, z) {
        const { width, height, data } = this.density;
        const [u, v] = [x / this.size[0] + 0.5, z / this.size[2] + 0.5];
        return bilinear(u * width - 0.5, v * height - 0.5, (column, row) => {
            const byte = data[4 * (clamp(row, 0, height - 1) * width + clamp(column, 0, width - 1))];
            return (byte - DENSITY_NOISE) / (255 - 2 * DENSITY_NOISE);
        });
    }

    #plotAt(column, row) {
        const key = `${column},${row}`;
        if (!this.#plots.has(key)) {
            const side = this.plotSide;
            const heights = [[0, 0], [1, 0], [0, 1], [1, 1], [0.5, 0.5]].flatMap(
                ([x, z]) => this.ground.at((column + x) * side, (row + z) * side)?.height ?? [],
            );
            const [low, high] = [Math.min(...heights), Math.max(...heights)];
            const centre = new THREE.Vector3((column + 0.5) * side, (low + high) / 2, (row + 0.5) * side);
            const radius = 0.75 * side + (high - low) / 2 + this.reach;
            this.#plots.set(key, heights.length ? { column, row, centre, radius, tried: 0, plants: [] } : null);
        }
        return this.#plots.get(key);
    }

    /** As a row of an instance table. */
    #plantAt(x, z, draw) {
        if (draw(2) >= this.#densityAt(x, z)) return null;
        const { yaw_range: yaws, colours, lean, clumping } = this.entry.cover;
        const patch = (number, inPlot) => {
            const octave = (times, index) => {
                const side = this.plotSide / (times * inPlot);
                return bilinear(x / side, z / side, (column, row) => random(this.seed, column, row, number, index));
            };
            return (octave(0.5, 0) + octave(1.55, 1)) / 2;
        };
        if (draw(6) < clumping && draw(7) >= smoothstep(patch(6, CLUMPS_IN_PLOT), 0.45, 0.62)) return null;
        const ground = this.ground.at(x, z);
        if (!ground) return null;
        // Colour and height vary in patches as well as from plant to plant.
        const patchy = (number, inPlot) => lerp(draw(number), smoothstep(patch(number, inPlot), 0.25, 0.75), 0.7);
        const rotation = new THREE.Quaternion()
            .setFromUnitVectors(UP, UP.clone().lerp(new THREE.Vector3(...ground.normal), lean).normalize())
            .multiply(new THREE.Quaternion().setFromAxisAngle(UP, degToRad(lerp(...yaws, draw(3)))));
        const scale = lerp(...this.entry.scale_range, patchy(4, 2.6));
        const shade = patchy(5, 1.6);
        const colour = colours[0].map((first, i) => Math.round(lerp(first, colours[1][i], shade)));
        return Float32Array.of(x, ground.height, z, ...rotation.toArray(), scale, ...colour);
    }

    #grow(plot, lastRank) {
        const key = hashOf(this.seed, plot.column, plot.row);
        for (; plot.tried < PLANTS_IN_PLOT; ++plot.tried) {
            const rank = (plot.tried + random(key, -3)) / PLANTS_IN_PLOT;
            if (rank >= lastRank) break;
            const own = hashOf(key, plot.tried);
            const draw = (number) => random(own, number);
            const jitter = JITTER[this.entry.kind];
            const [x, z] = [plot.column, plot.row].map((place, axis) => {
                const within = random(key, -1 - axis) + plot.tried * EVEN_STEP[axis] + jitter * draw(axis);
                return (place + (within % 1)) * this.plotSide;
            });
            const row = this.#plantAt(x, z, draw);
            if (row) plot.plants.push({ row, rank });
        }
    }

    /** Calls `take(table, row, rank)` for each plant that the thinning may keep. */
    visit(sight, thinning, take) {
        if (!(sight.eye.y < this.ground.summit + thinning.end)) return;
        if (this.#plots.size > MOST_PLOTS_KEPT) this.#plots.clear();
        const plotOf = (at, length) => Math.floor(clamp(at, -length / 2, length / 2) / this.plotSide);
        const span = (at, length) => [plotOf(at - thinning.end, length), plotOf(at + thinning.end, length)];
        const [left, right] = span(sight.eye.x, this.size[0]);
        const [top, bottom] = span(sight.eye.z, this.size[2]);
        for (let row = top; row <= bottom; ++row) {
            for (let column = left; column <= right; ++column) {
                const plot = this.#plotAt(column, row);
                if (!plot || !sight.maySee(...plot.centre, plot.radius)) continue;
                const lastRank = thinning.lastRank(plot.centre.distanceTo(sight.eye) - plot.radius);
                this.#grow(plot, lastRank);
                for (const plant of plot.plants) {
                    if (plant.rank >= lastRank) break;
                    take(plant.row, 0, plant.rank);
                }
            }
        }
    }
}
