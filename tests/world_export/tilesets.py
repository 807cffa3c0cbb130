"""Makes surveys, and reads 3D Tiles back by the standard, with no code of the program's."""

import io
import json
import struct
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from PIL import Image

from program import ProgramTest
from surveys import WGS84

Array = np.ndarray[Any, Any]
Y_UP_TO_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
RADIUS, ECCENTRICITY_SQUARED = 6378137.0, 6.69437999014e-3


def ripples(columns: int, rows: int) -> Array:
    """In metres. Like itself under no mirror or turn."""
    x, z = np.meshgrid(np.arange(columns), np.arange(rows))
    return np.array(900 + 300 * np.sin(x / 47 + 1) * np.cos(z / 31) + 25 * np.sin(x / 5 + z / 7) + x / 2).round(2)


class PlacedTest(ProgramTest):
    def survey(self, heights: Array, west: float, north: float, cell: float) -> None:
        rows, columns = heights.shape
        header = (f"ncols {columns}\nnrows {rows}\nxllcenter {west!r}\nyllcenter {north - (rows - 1) * cell!r}\n"
                  f"cellsize {cell!r}\nNODATA_value -9999\n")
        self.write("land.asc", header + "\n".join(" ".join(f"{value:.2f}" for value in row) for row in heights) + "\n")
        self.write("land.prj", WGS84)


def earth_point(longitude: float, latitude: float, height: float) -> list[float]:
    east, north = np.radians([longitude, latitude])
    normal = RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(north) ** 2)
    across = (normal + height) * np.cos(north)
    above_equator = (normal * (1 - ECCENTRICITY_SQUARED) + height) * np.sin(north)
    return [across * np.cos(east), across * np.sin(east), above_equator]


def geodetic(points: Array) -> tuple[Array, Array, Array]:
    """Longitude and latitude in degrees, and the height above WGS 84."""
    x, y, z = points.T
    across = np.hypot(x, y)
    latitude = np.arctan2(z, across)
    for _ in range(8):
        normal = RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
        latitude = np.arctan2(z + ECCENTRICITY_SQUARED * normal * np.sin(latitude), across)
    height = across * np.cos(latitude) + z * np.sin(latitude) - RADIUS**2 / normal
    return np.degrees(np.arctan2(y, x)), np.degrees(latitude), height


class Glb:
    """One that is not compressed. `transform` leads from its tileset's frame to the Earth's."""

    def __init__(self, path: Path, transform: Array) -> None:
        data = path.read_bytes()
        [length] = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + length])
        self.binary = data[28 + length:]
        self.transform = transform
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def view(self, number: int) -> bytes:
        view = self.json["bufferViews"][number]
        return self.binary[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def rows(self, number: int) -> Array:
        accessor = self.json["accessors"][number]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self.view(accessor["bufferView"]), kind).reshape(accessor["count"], -1)

    def directions(self, rows: Array) -> Array:
        return np.array(rows @ Y_UP_TO_Z_UP.T @ self.transform[:3, :3].T)

    def placed(self, node: dict[str, Any], rows: Array) -> Array:
        return np.array(self.directions(rows.astype(float) + node.get("translation", 0)) + self.transform[:3, 3])

    def corners(self, name: str, attribute: str = "POSITION", parts: slice = slice(None)) -> Array:
        """Of the triangles of a node's primitives, with one row each."""
        node = self.nodes[name]
        rows = np.concatenate([self.rows(part["attributes"][attribute])[self.rows(part["indices"])[:, 0]]
                               for part in self.json["meshes"][node["mesh"]]["primitives"][parts]
                               if attribute in part["attributes"]])
        rows = self.placed(node, rows) if attribute == "POSITION" else rows
        return rows.reshape(-1, 3, rows.shape[1])

    def points(self) -> Array:
        """Every vertex, and the top of every instance."""
        points = []
        for node in self.nodes.values():
            rows = np.concatenate([self.rows(part["attributes"]["POSITION"])
                                   for part in self.json["meshes"][node["mesh"]]["primitives"]])
            if "extensions" in node:
                table = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
                top = rows[rows[:, 1].argmax()] * self.rows(table["SCALE"])
                turn = self.rows(table["ROTATION"])
                top = top + 2 * np.cross(turn[:, :3], np.cross(turn[:, :3], top) + turn[:, 3:] * top)
                rows = self.rows(table["TRANSLATION"]) + top
            points.append(self.placed(node, rows))
        return np.concatenate(points)

    def colours_at(self, uv: Array) -> Array:
        """Of the ground's texture, filtered."""
        [source] = [image for image in self.json["images"] if image["name"] == "colour"]
        pixels = np.asarray(Image.open(io.BytesIO(self.view(source["bufferView"]))), float)
        last = np.array(pixels.shape[1::-1]) - 1
        at = np.clip(uv * (last + 1) - 0.5, 0, last - 1e-6)
        (x, y), (u, v) = at.astype(int).T, (at % 1).T[:, :, None]
        return np.array((pixels[y, x] * (1 - u) + pixels[y, x + 1] * u) * (1 - v) +
                        (pixels[y + 1, x] * (1 - u) + pixels[y + 1, x + 1] * u) * v)


@dataclass
class Tile:
    path: Path
    json: dict[str, Any]
    transform: Array
    glb: Glb | None
    children: list["Tile"] = field(default_factory=list)

    @property
    def error(self) -> float:
        return float(self.json["geometricError"])

    def family(self) -> Iterator["Tile"]:
        yield self
        for child in self.children:
            yield from child.family()

    def level(self, number: int) -> list["Tile"]:
        return [tile for tile in self.family() if tile.glb and tile.path.parent.parent.name == str(number)]

    def within_box(self, points: Array) -> Array:
        """Coordinates that run from -1 to 1 between the faces of the bounding box."""
        box = np.reshape(self.json["boundingVolume"]["box"], (4, 3))
        local = (points - self.transform[:3, 3]) @ self.transform[:3, :3]
        return np.array((local - box[0]) @ np.linalg.inv(box[1:]))


def read_tile(source: Path, entry: dict[str, Any], transform: Array) -> Tile:
    transform = transform @ np.reshape(entry.get("transform", np.eye(4)), (4, 4)).T
    path = (source.parent / urllib.parse.unquote(entry["content"]["uri"])).resolve()
    if path.suffix == ".json":
        return Tile(path, entry, transform, None, [read_tileset(path, transform)])
    children = [read_tile(source, child, transform) for child in entry.get("children", [])]
    return Tile(path, entry, transform, Glb(path, transform), children)


def read_tileset(path: Path, transform: Array = np.eye(4)) -> Tile:
    tileset = json.loads(path.read_text())
    assert tileset["asset"]["version"] == "1.1" and "refine" in tileset["root"]
    assert tileset["geometricError"] >= tileset["root"]["geometricError"]
    return read_tile(path, tileset["root"], transform)
