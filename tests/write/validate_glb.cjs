// Bakes each kind of GLB and gives it to Khronos's validator: node validate_glb.cjs TERRABAKE VALIDATOR TERRAIN.obj
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const [program, validatorFolder, terrain] = process.argv.slice(2);
const small = ["--maps", "64", "--grass", "200"];
const overlaid = ["--water", "30%", "--contours", "2cm", "--legend", "Peak", "--outline", "hexagon", "--base", "1cm"];
const variants = [
    [...small, "--weight-map", "picture.png"],
    [...small, "--glb-plain", "--base", "1cm", "--materials", "island", "--grass-texture", "picture.png"],
    ["--maps", "off", "--grass", "off", "--size", "100x7cm", "--materials", "rain"],
    ["--maps", "100", "--mesh", "grid", "--size", "40x2cm", "--resolution", "30", "--grass", "5000", "--glb-plain"],
    ["--mesh", "keep", "--grass", "200"],
    ["--mesh", "keep", "--grass", "200", "--glb-plain", "--grass-mesh", "blade.obj"],
    [...small, "--size", "2x0.2km", "--grass-colors", "000000:000000", "--grass-mesh", "blade.obj"],
    [...small, ...overlaid, "--drape", "picture.png"],
    [...small, ...overlaid, "--glb-plain"],
    [...small, "--size", "200x50m", "--look", "life"],
    [...small, "--size", "200x50m", "--glb-plain", "--max-triangles", "2k"],
    [...small, ...overlaid, "--size", "200x50m", "--contours", "2m", "--base", "1m", "--glb-small"],
    ["--mesh", "keep", "--grass", "200", "--materials", "rain", "--glb-small"],
];

const MERCATOR =
    'PROJCS["Mercator",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],' +
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Mercator_1SP"],UNIT["metre",1]]';

async function faultsOf(file, label) {
    const read = (name) => new Uint8Array(fs.readFileSync(name));
    const { issues } = await require(validatorFolder).validateBytes(read(file), {
        externalResourceFunction: async (uri) => read(path.join(path.dirname(file), uri)),
    });
    console.log(`${issues.numErrors} errors, ${issues.numWarnings} warnings: ${label}`);
    for (const issue of issues.messages.filter(({ severity }) => severity <= 1)) {
        console.log(`  ${issue.pointer}: ${issue.message}`);
    }
    return issues.numErrors + issues.numWarnings;
}

async function countFaults(folder) {
    fs.writeFileSync(path.join(folder, "blade.obj"), "v -1 0 0\nv 1 0 0\nv 0 5 1\nvn 0 0 3\nf 1//1 2//1 3//1\n");
    let faults = 0;
    for (const options of variants) {
        execFileSync(program, ["bake", terrain, "--quiet", "-o", "out.glb", ...options], { cwd: folder });
        faults += await faultsOf(path.join(folder, "out.glb"), options.join(" "));
    }
    // The tiles of a world on the globe, with their skirts, plants and signs.
    const heights = Array.from({ length: 300 * 20 }, (_, i) => 50 + 9 * Math.sin((i % 300) / 20));
    const header = "ncols 300\nnrows 20\nxllcorner 0\nyllcorner 0\ncellsize 2\n";
    fs.writeFileSync(path.join(folder, "land.asc"), header + heights.join(" "));
    fs.writeFileSync(path.join(folder, "land.prj"), MERCATOR);
    const world = ["land.asc", "--lod", "--scale", "1:1", "--base", "1m", "--legend", "Land", "--water", "20%"];
    execFileSync(program, ["bake", ...world, "--quiet", "-o", "tileset.json"], { cwd: folder });
    for (const name of ["signs.glb", "0/0/0.glb", "1/0/0.glb"]) {
        faults += await faultsOf(path.join(folder, "tiles", name), name);
    }
    return faults;
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "terrabake-test-"));
countFaults(folder)
    .then((faults) => (process.exitCode = faults > 0 ? 1 : 0))
    .finally(() => fs.rmSync(folder, { recursive: true }));
