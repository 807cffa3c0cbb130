using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using UnityEngine;
using UnityEngine.Rendering;

#pragma warning disable 649 // JsonUtility fills the fields.

namespace Terrabake
{
    /// <summary>Reads a bundle's own GLB files, with the attributes that general importers drop.</summary>
    sealed class GlbMeshes
    {
        [Serializable] sealed class Gltf { public Node[] nodes; public GltfMesh[] meshes; public Accessor[] accessors; public View[] bufferViews; }
        [Serializable] sealed class Node { public string name; public int mesh; }
        [Serializable] sealed class GltfMesh { public Primitive[] primitives; }
        [Serializable] sealed class Primitive { public int indices; public Attributes attributes; }
        [Serializable] sealed class Accessor { public int bufferView, byteOffset, componentType, count; public string type; }
        [Serializable] sealed class View { public int byteOffset; }

        [Serializable]
        sealed class Attributes
        {
            public int POSITION = -1, NORMAL = -1, TEXCOORD_0 = -1, COLOR_0 = -1, _WEIGHTS = -1, _UPPER_WEIGHTS = -1;
            public int _SHADE = -1, _BELOW = -1, _INK = -1, _PAPER = -1, _LABEL = -1;
        }

        const int JsonStart = 20;
        const int UnsignedShort = 5123;

        readonly byte[] bytes;
        readonly Gltf gltf;
        readonly int binaryStart;

        GlbMeshes(string path)
        {
            bytes = File.ReadAllBytes(path);
            var jsonLength = BitConverter.ToInt32(bytes, 12);
            gltf = JsonUtility.FromJson<Gltf>(Encoding.UTF8.GetString(bytes, JsonStart, jsonLength));
            binaryStart = JsonStart + jsonLength + 8;
        }

        /// <summary>By their nodes' names, with Z negated.</summary>
        public static Dictionary<string, Mesh> Read(string path)
        {
            var file = new GlbMeshes(path);
            return file.gltf.nodes.ToDictionary(node => node.name, node => file.MeshOf(node));
        }

        int StartOf(Accessor accessor) => binaryStart + gltf.bufferViews[accessor.bufferView].byteOffset + accessor.byteOffset;

        // Zeros for an attribute that the mesh does not have.
        List<Vector4> Vectors(int number, int count)
        {
            var vectors = new Vector4[count];
            if (number < 0) return vectors.ToList();
            var accessor = gltf.accessors[number];
            var width = accessor.type == "SCALAR" ? 1 : accessor.type[3] - '0';
            var start = StartOf(accessor);
            for (var i = 0; i < count * width; ++i) vectors[i / width][i % width] = BitConverter.ToSingle(bytes, start + 4 * i);
            return vectors.ToList();
        }

        // Each triangle is turned over, since a mirror makes its front its back.
        int[] Indices(Accessor accessor)
        {
            var start = StartOf(accessor);
            return Enumerable.Range(0, accessor.count).Select(i => i - i % 3 + 2 - i % 3)
                .Select(i => accessor.componentType == UnsignedShort
                    ? BitConverter.ToUInt16(bytes, start + 2 * i)
                    : BitConverter.ToInt32(bytes, start + 4 * i))
                .ToArray();
        }

        Mesh MeshOf(Node node)
        {
            var primitive = gltf.meshes[node.mesh].primitives[0];
            var has = primitive.attributes;
            var count = gltf.accessors[has.POSITION].count;
            var mesh = new Mesh { name = node.name, indexFormat = count > 65535 ? IndexFormat.UInt32 : IndexFormat.UInt16 };
            mesh.SetVertices(Vectors(has.POSITION, count).ConvertAll(v => new Vector3(v.x, v.y, -v.z)));
            mesh.SetNormals(Vectors(has.NORMAL, count).ConvertAll(v => new Vector3(v.x, v.y, -v.z)));
            mesh.SetUVs(0, Vectors(has.TEXCOORD_0, count).ConvertAll(v => new Vector2(v.x, 1 - v.y)));
            mesh.SetUVs(1, Vectors(Mathf.Max(has._WEIGHTS, has._INK, has.COLOR_0), count));
            mesh.SetUVs(2, Vectors(Mathf.Max(has._UPPER_WEIGHTS, has._PAPER), count));
            mesh.SetUVs(3, Vectors(Mathf.Max(has._SHADE, has._BELOW, has._LABEL), count));
            mesh.SetTriangles(Indices(gltf.accessors[primitive.indices]), 0);
            return mesh;
        }
    }
}
