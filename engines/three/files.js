// A bundle's files as three.js objects.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** The attributes of a bundle's meshes, as GLTFLoader names them, and the shaders' inputs that take them. */
const INPUTS = {
    _weights: "first", _ink: "first", color: "first",
    _upper_weights: "second", _paper: "second",
    _shade: "third", _below: "third", _label: "third",
};

/** Alpha is often data here, and a 2D canvas would multiply the colours by it. */
function pixelsOf(bitmaps) {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const pictures = bitmaps.map((bitmap) => {
        const { width, height } = bitmap;
        const data = new Uint8Array(4 * width * height);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
        const texture = gl.getParameter(gl.TEXTURE_BINDING_2D);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
        gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
        return { width, height, data };
    });
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    return pictures;
}

/** Bilinear, for a picture that repeats. */
function enlarged({ width, height, data }, side) {
    if (width === side && height === side) return data;
    const larger = new Uint8ClampedArray(4 * side * side);
    const taps = (count, stride) =>
        Array.from({ length: side }, (_, i) => {
            const at = ((i + 0.5) * count) / side - 0.5 + count;
            return [(Math.floor(at) % count) * stride, ((Math.floor(at) + 1) % count) * stride, at % 1];
        });
    const columns = taps(width, 4);
    let out = 0;
    for (const [top, bottom, down] of taps(height, 4 * width)) {
        for (const [left, right, across] of columns) {
            for (let c = 0; c < 4; ++c) {
                const upper = THREE.MathUtils.lerp(data[top + left + c], data[top + right + c], across);
                const lower = THREE.MathUtils.lerp(data[bottom + left + c], data[bottom + right + c], across);
                larger[out++] = THREE.MathUtils.lerp(upper, lower, down);
            }
        }
    }
    return larger;
}

function filtered(texture, { srgb = false, repeats = false }) {
    const wrap = repeats ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
    return Object.assign(texture, {
        colorSpace: srgb ? THREE.SRGBColorSpace : THREE.NoColorSpace,
        wrapS: wrap,
        wrapT: wrap,
        magFilter: THREE.LinearFilter,
        minFilter: THREE.LinearMipmapLinearFilter,
        generateMipmaps: texture.mipmaps.length === 0,
        anisotropy: 4,
        flipY: false,
        needsUpdate: true,
    });
}

export function whiteTexture() {
    return filtered(new THREE.DataTexture(new Uint8Array(4).fill(255)), {});
}

export class BundleFiles {
    #manifestUrl;

    constructor(url) {
        this.#manifestUrl = new URL(url, globalThis.document?.baseURI ?? location.href);
        const path = this.#manifestUrl.pathname;
        if (!path.endsWith(".json")) this.#manifestUrl.pathname = path.replace(/\/?$/, "/terrain.json");
    }

    async #fetch(name) {
        const url = new URL(name, this.#manifestUrl);
        const response = await fetch(url);
        if (!response.ok) throw new Error(`${url}: the server answered ${response.status}; serve the whole bundle`);
        return response;
    }

    async #bitmap(name) {
        const blob = await (await this.#fetch(name)).blob();
        return createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    }

    async manifest() {
        const manifest = await (await this.#fetch("")).json();
        if (manifest.format !== "terrabake-bundle" || manifest.version !== 1) {
            throw new Error(`${this.#manifestUrl}: it is no bundle of version 1; use the module that came with it`);
        }
        return manifest;
    }

    async text(name) {
        return (await this.#fetch(name)).text();
    }

    /** Each as { width, height, data }. */
    async pixels(names) {
        return names.length ? pixelsOf(await Promise.all(names.map((name) => this.#bitmap(name)))) : [];
    }

    /** White if there is no name. */
    async texture(name, options = {}) {
        return name ? filtered(new THREE.Texture(await this.#bitmap(name)), options) : whiteTexture();
    }

    /** With the mips that were baked for it. */
    async cutout({ colour, mips }, options) {
        if (!mips) return this.texture(colour, options);
        const [first, stack] = await this.pixels([colour, mips]);
        const levels = [first];
        for (let top = 0, { width, height } = first; top < stack.height; top += height) {
            [width, height] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
            const data = new Uint8Array(4 * width * height);
            for (let y = 0, start = 4 * top * stack.width; y < height; ++y, start += 4 * stack.width) {
                data.set(stack.data.subarray(start, start + 4 * width), 4 * y * width);
            }
            levels.push({ width, height, data });
        }
        const texture = new THREE.DataTexture(first.data, first.width, first.height);
        return filtered(Object.assign(texture, { mipmaps: levels }), options);
    }

    /** A slice for each name, all as large as the largest. A slice with no name is never read. */
    async textureArray(names, options = {}) {
        const pictures = await this.pixels(names.filter(Boolean));
        const side = Math.max(1, ...pictures.flatMap(({ width, height }) => [width, height]));
        const data = new Uint8Array(4 * side * side * names.length);
        names.forEach((name, slice) => name && data.set(enlarged(pictures.shift(), side), 4 * side * side * slice));
        return filtered(new THREE.DataArrayTexture(data, side, side, names.length), { ...options, repeats: true });
    }

    /** By their nodes' names. None if there is no name. */
    async geometries(name) {
        if (!name) return {};
        const { scene } = await new GLTFLoader().parseAsync(await (await this.#fetch(name)).arrayBuffer(), "");
        for (const { geometry } of scene.children) {
            for (const [stored, input] of Object.entries(INPUTS)) {
                if (!geometry.hasAttribute(stored)) continue;
                geometry.setAttribute(input, geometry.getAttribute(stored)).deleteAttribute(stored);
            }
        }
        return Object.fromEntries(scene.children.map((mesh) => [mesh.name, mesh.geometry]));
    }

    /** The numbers of a CSV file, row after row. */
    async table(name) {
        const text = await this.text(name);
        const rows = text.slice(text.indexOf("\n") + 1).trim().replace(/\r?\n/g, ",");
        return new Float32Array(JSON.parse(`[${rows}]`));
    }
}
