"""Compiles a bundle's shaders, for every part: the GLSL as it is, and Unity's HLSL over a stand-in for Unity's header.

The HLSL goes to glslang, or to the fxc-like compiler that $TERRABAKE_HLSL_COMPILER names.
"""

import json
import os
import re
import subprocess
from pathlib import Path

from program import ProgramTest

STAND_INS = Path(__file__).resolve().parent / "unity"
# The fifth layer and the roughness bring in what plain layers leave out.
UPPER = "".join(f'[[layer]]\nname = "{i}"\nheight = {{ above = "{i}0%" }}\n' for i in range(1, 5))
RICH = f'[[layer]]\nname = "0"\nroughness = 0.5\n{UPPER}pattern = "sand"\n'


class ShadersTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.heightmap("hills.png", 9, 9)
        self.write("rich.toml", RICH)
        for folder, materials in [("plain", "plain"), ("rich", "rich.toml")]:
            self.terrabake("bake", "hills.png", "--materials", materials, "--grass", "off", "--bundle", folder)
        self.shaders = json.loads(self.read("rich/terrain.json"))["shaders"]
        self.unity = self.read("rich/" + self.shaders["unity"]).decode()
        self.parts = re.search(r"#pragma shader_feature_local (.*)", self.unity)[1].split()

    def compile(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, f"{command}: {result.stdout}{result.stderr}")

    def variants(self, parts):
        return [("plain", parts[0]), *(("rich", part) for part in parts)]

    def test_the_glsl_links(self):
        for folder, part in self.variants([*self.parts, "PART_BACKDROP"]):
            stages = [f"{folder}/{self.shaders[key]}" for key in ["glsl_vertex", "glsl_fragment"]]
            self.compile("glslangValidator", "-l", f"-D{part}", *stages)

    def test_unitys_hlsl_compiles_for_one_eye_and_for_two(self):
        other = os.environ.get("TERRABAKE_HLSL_COMPILER")
        for number, (folder, part) in enumerate(self.variants(self.parts)):
            eyes = "STEREO_INSTANCING_ON" if number > 0 else "ONE_EYE"
            source = f"{folder}/unity/Terrabake.hlsl"
            for pragma, stage, profile in [("vertex", "vert", "vs_5_0"), ("fragment", "frag", "ps_5_0")]:
                entry = re.search(rf"#pragma {pragma} (\w+)", self.unity)[1]
                if other:
                    self.compile(other, "-T", profile, "-E", entry, "-D", part, "-D", eyes, "-I", STAND_INS,
                                 "-Fo", "shader.bin", source)
                else:
                    self.compile("glslangValidator", "-D", "-V", "-Od", "--auto-map-bindings", "--auto-map-locations",
                                 "-S", stage, "-e", entry, f"-D{part}", f"-D{eyes}", f"-I{STAND_INS}", source)

    def test_unity_has_a_property_for_each_texture(self):
        declared = re.findall(r"^Texture2D (.*);", self.read("rich/" + self.shaders["hlsl"]).decode(), re.MULTILINE)
        properties = re.findall(r"\] (\w+) \(.*, 2D\)", self.unity)
        self.assertIn("layer_colours_4", declared)
        # Unity draws no backdrop, which alone reads the floor's shadow.
        self.assertEqual(set(", ".join(declared).split(", ")) - set(properties), {"floor_picture"})
