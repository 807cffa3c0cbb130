// Heights on a mesh, by a grid of the triangles that touch each cell. The grid is built at the first query.
export class Ground {
    #geometry;
    #side;
    #cells;

    constructor(geometry) {
        this.#geometry = geometry;
        this.#side = Math.ceil(Math.sqrt(geometry.index.count / 24));
        geometry.computeBoundingBox();
    }

    get summit() {
        return this.#geometry.boundingBox.max.y;
    }

    #cell(value, axis) {
        const { min, max } = this.#geometry.boundingBox;
        const share = (value - min[axis]) / (max[axis] - min[axis] || 1);
        return Math.min(Math.max(Math.floor(share * this.#side), 0), this.#side - 1);
    }

    #corners(first) {
        const indices = this.#geometry.index.array;
        return [indices[first], indices[first + 1], indices[first + 2]];
    }

    #build() {
        const points = this.#geometry.attributes.position;
        this.#cells = Array.from({ length: this.#side ** 2 }, () => []);
        for (let first = 0; first < this.#geometry.index.count; first += 3) {
            const columns = this.#corners(first).map((i) => this.#cell(points.getX(i), "x"));
            const rows = this.#corners(first).map((i) => this.#cell(points.getZ(i), "z"));
            for (let row = Math.min(...rows); row <= Math.max(...rows); ++row) {
                for (let column = Math.min(...columns); column <= Math.max(...columns); ++column) {
                    this.#cells[row * this.#side + column].push(first);
                }
            }
        }
    }

    /** The highest upward face over a point, as { height, normal }, or null. */
    at(x, z) {
        if (!this.#cells) this.#build();
        const { position, normal } = this.#geometry.attributes;
        const area = (a, b) =>
            (position.getZ(a) - z) * (position.getX(b) - x) - (position.getX(a) - x) * (position.getZ(b) - z);
        let highest = null;
        for (const first of this.#cells[this.#cell(z, "z") * this.#side + this.#cell(x, "x")] ?? []) {
            const [a, b, c] = this.#corners(first);
            const [u, v, w] = [area(b, c), area(c, a), area(a, b)];
            const total = u + v + w;
            if (!(total > 0) || Math.min(u, v, w) < -1e-6 * total) continue;
            const mean = (of, axis) =>
                (u * of.getComponent(a, axis) + v * of.getComponent(b, axis) + w * of.getComponent(c, axis)) / total;
            if (highest && highest.height >= mean(position, 1)) continue;
            highest = { height: mean(position, 1), normal: [0, 1, 2].map((axis) => mean(normal, axis)) };
        }
        return highest;
    }
}
