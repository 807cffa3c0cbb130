// Materials over the bundle's GLSL.
import * as THREE from "three";
import { whiteTexture } from "./files.js";

const CUT_OUT_PARTS = ["grass", "plant", "markings"];

/** The constants, with each layer's settings as terrain.json's "layers" has them, so that those can be edited. */
function constantsOf(manifest, sun) {
    const { tuning, terrain, frame } = structuredClone(manifest.shading);
    manifest.layers.forEach(({ tint, tile_size, sharpness, roughness }, i) => {
        Object.assign(terrain.layers[i], { tint: [...tint], tile_size, sharpness, roughness });
    });
    if (sun) Object.assign(terrain, { towards_sun: sun.clone().normalize().toArray(), shadow_radius: 0 });
    return { tuning, terrain, frame };
}

function uniformsOf(values) {
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
}

export class Shading {
    #sources;
    #materials = [];

    static async load(files, manifest, sun) {
        const { layers, shading, shaders } = manifest;
        const map = (name) => files.texture(manifest.shaded_by === "maps" && name);
        const pending = {
            vertexShader: files.text(shaders.glsl_vertex),
            fragmentShader: files.text(shaders.glsl_fragment),
            normal_map: map(manifest.normal),
            occlusion_map: map(manifest.occlusion),
            weight_map: map(manifest.weights[0]),
            upper_map: map(manifest.weights[1]),
            water_map: files.texture(manifest.water?.map),
            drape_picture: files.texture(manifest.drape, { srgb: true }),
            sun_picture: files.texture(!sun && shading.sun_shadow),
            floor_picture: files.texture(shading.floor_shadow),
            cutout: whiteTexture(),
            layer_colours: files.textureArray(layers.map((layer) => layer.colour), { srgb: true }),
            layer_normals: files.textureArray(layers.map((layer) => layer.normal)),
            layer_roughness: files.textureArray(layers.map((layer) => layer.roughness_map)),
        };
        const loaded = await Promise.all(Object.entries(pending).map(async ([name, value]) => [name, await value]));
        const { vertexShader, fragmentShader, ...textures } = Object.fromEntries(loaded);
        return new Shading(vertexShader, fragmentShader, { ...constantsOf(manifest, sun), ...textures });
    }

    constructor(vertexShader, fragmentShader, values) {
        // three.js puts its own first line, and the part's #define after it.
        const body = (source) => source.replace(/^#version.*/, "");
        this.#sources = { vertexShader: body(vertexShader), fragmentShader: body(fragmentShader) };
        this.uniforms = uniformsOf({ ...values, target_is_multisampled: false, target_takes_srgb: true });
    }

    /** `part` is one of those in the shaders, in lower case, and `own` holds this mesh's own uniforms. */
    mesh(part, geometry, own = {}) {
        const material = new THREE.RawShaderMaterial({
            ...this.#sources,
            glslVersion: THREE.GLSL3,
            defines: { [`PART_${part.toUpperCase()}`]: "" },
            uniforms: { ...this.uniforms, ...uniformsOf(own) },
        });
        material.defaultAttributeValues = { first: [0, 0, 0, 0], second: [0, 0, 0, 0], third: [0, 0, 0], uv: [0, 0] };
        const isCutOut = CUT_OUT_PARTS.includes(part);
        if (isCutOut) {
            // Alpha is the coverage. Stored as it is, it would let the page show through the canvas.
            material.setValues({
                side: THREE.DoubleSide,
                alphaToCoverage: true,
                blending: THREE.CustomBlending,
                blendSrc: THREE.OneFactor,
                blendDst: THREE.ZeroFactor,
                blendSrcAlpha: THREE.OneFactor,
                blendDstAlpha: THREE.OneMinusSrcAlphaFactor,
            });
        }
        this.#materials.push(material);
        const onBeforeRender = (renderer) => this.#setTarget(renderer);
        // After the ground, whose alpha of 1 that blending keeps.
        const renderOrder = isCutOut ? 1 : 0;
        return Object.assign(new THREE.Mesh(geometry, material), { name: part, renderOrder, onBeforeRender });
    }

    /** `view` takes the terrain's space to the eye's. */
    setFrame(view, hasPerspective, seconds) {
        const eye = view.clone().invert();
        const [right, , back, place] = [0, 1, 2, 3].map((i) => new THREE.Vector3().setFromMatrixColumn(eye, i));
        // Labels stay level when a head tilts.
        const level = right.clone().setY(0);
        const along = (level.length() > 0.1 * right.length() ? level : right).normalize();
        Object.assign(this.uniforms.frame.value, {
            eye: hasPerspective ? [...place, 1] : [...back.clone().setLength(place.length()), 0],
            label_right: [...along],
            label_up: [...back.cross(along).normalize()],
            seconds,
        });
    }

    #setTarget(renderer) {
        const target = renderer.getRenderTarget();
        const isScreen = !target || target.isXRRenderTarget === true;
        const space = target?.texture.colorSpace ?? renderer.outputColorSpace;
        this.uniforms.target_takes_srgb.value = isScreen && space !== THREE.LinearSRGBColorSpace;
        this.uniforms.target_is_multisampled.value = target
            ? target.samples > 1
            : renderer.getContextAttributes().antialias;
    }

    dispose() {
        for (const material of this.#materials) {
            for (const { value } of Object.values(material.uniforms)) value?.dispose?.();
            material.dispose();
        }
    }
}
