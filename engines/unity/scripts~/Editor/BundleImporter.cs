using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

#pragma warning disable 649 // JsonUtility fills the fields.

namespace Terrabake
{
    /// <summary>Makes a prefab of the bundle whose terrain.json is selected, in a folder beside the bundle.</summary>
    sealed class BundleImporter
    {
        [Serializable]
        sealed class Manifest
        {
            public string format, mesh, collision, shaded_by, normal, occlusion, drape;
            public string[] weights;
            public Layer[] layers;
            public Species[] scatter;
            public Overlay water, markings;
            public Shading shading;
        }

        [Serializable] sealed class Layer { public string colour, normal, roughness_map; }
        [Serializable] sealed class Overlay { public string mesh, map, shapes; }
        [Serializable] sealed class Shading { public string sun_shadow; }
        [Serializable] sealed class Species { public string name, kind, table, parts; public Level[] levels; public Picture[] textures; }
        [Serializable] sealed class Level { public int triangles; public Part[] parts; }
        [Serializable] sealed class Part { public string node; public int texture; public bool is_foliage, faces_eye; }
        [Serializable] sealed class Picture { public string colour; }

        enum Use { Exact, Data, Colour, Cutout }

        const string Menu = "Assets/Import terrabake Bundle";
        const float FoliageSway = 0.1f;

        readonly string bundle;
        readonly string output;
        readonly Manifest manifest;
        readonly Dictionary<string, Texture2D> maps = new Dictionary<string, Texture2D>();

        static string SelectedPath => AssetDatabase.GetAssetPath(Selection.activeObject);

        [MenuItem(Menu, true)]
        static bool CanImport() => Path.GetFileName(SelectedPath) == "terrain.json";

        [MenuItem(Menu)]
        static void Import() => new BundleImporter(SelectedPath).MakePrefab();

        BundleImporter(string path)
        {
            manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(path));
            if (manifest.format != "terrabake-bundle") throw new InvalidDataException(path + " is not a bundle's");
            bundle = Path.GetDirectoryName(path).Replace('\\', '/');
            output = bundle + "-imported";
            Directory.CreateDirectory(output);
            AssetDatabase.Refresh();
            if (PlayerSettings.colorSpace != ColorSpace.Linear)
            {
                Debug.LogWarning("The terrain will look too dark: set Color Space to Linear in the Player settings.");
            }
        }

        T Load<T>(string name) where T : UnityEngine.Object => AssetDatabase.LoadAssetAtPath<T>(bundle + "/" + name);

        // Over an earlier import's, so that what refers to that keeps working.
        T Save<T>(T asset, string name) where T : UnityEngine.Object
        {
            var earlier = AssetDatabase.LoadAssetAtPath<T>(output + "/" + name);
            if (earlier == null)
            {
                AssetDatabase.CreateAsset(asset, output + "/" + name);
                return asset;
            }
            asset.name = earlier.name;
            EditorUtility.CopySerialized(asset, earlier);
            return earlier;
        }

        // Normal maps stay plain pictures, which the shader unpacks itself.
        Texture2D Texture(string name, Use use)
        {
            if (string.IsNullOrEmpty(name)) return null;
            var importer = (TextureImporter)AssetImporter.GetAtPath(bundle + "/" + name);
            importer.textureType = TextureImporterType.Default;
            importer.sRGBTexture = use == Use.Colour || use == Use.Cutout;
            importer.npotScale = TextureImporterNPOTScale.None;
            importer.maxTextureSize = 8192;
            importer.mipmapEnabled = true;
            importer.alphaIsTransparency = false;
            importer.mipMapsPreserveCoverage = use == Use.Cutout;
            importer.textureCompression =
                use == Use.Exact ? TextureImporterCompression.Uncompressed : TextureImporterCompression.CompressedHQ;
            importer.SaveAndReimport();
            return Load<Texture2D>(name);
        }

        void ImportMaps()
        {
            if (manifest.shaded_by == "maps")
            {
                maps["normal_map"] = Texture(manifest.normal, Use.Data);
                maps["occlusion_map"] = Texture(manifest.occlusion, Use.Data);
                maps["weight_map"] = Texture(manifest.weights[0], Use.Exact);
                maps["upper_map"] = Texture(manifest.weights.ElementAtOrDefault(1), Use.Exact);
            }
            maps["water_map"] = Texture(manifest.water?.map, Use.Exact);
            maps["drape_picture"] = Texture(manifest.drape, Use.Colour);
            maps["sun_picture"] = Texture(manifest.shading.sun_shadow, Use.Exact);
            for (var i = 0; i < manifest.layers.Length; ++i)
            {
                maps["layer_colours_" + i] = Texture(manifest.layers[i].colour, Use.Colour);
                maps["layer_normals_" + i] = Texture(manifest.layers[i].normal, Use.Data);
                maps["layer_roughness_" + i] = Texture(manifest.layers[i].roughness_map, Use.Data);
            }
        }

        Material MaterialFor(string part, Texture2D cutout)
        {
            // In the order of the shader's keywords.
            var number = Array.IndexOf(new[] { "ground", "base", "water", "cut_water", "markings", "grass", "plant" }, part);
            var material = new Material(Load<Shader>("unity/Terrabake.shader")) { enableInstancing = true };
            material.SetFloat("PART", number);
            material.DisableKeyword("PART_GROUND");
            material.EnableKeyword("PART_" + part.ToUpperInvariant());
            material.SetFloat("_Cull", (float)(number >= 4 ? CullMode.Off : CullMode.Back));
            material.SetTexture("cutout", cutout);
            foreach (var map in maps) material.SetTexture(map.Key, map.Value);
            return material;
        }

        static GameObject AddChild(GameObject parent, string name)
        {
            var child = new GameObject(name);
            child.transform.SetParent(parent.transform, false);
            return child;
        }

        void AddMeshes(GameObject root, string file, Texture2D cutout = null)
        {
            if (string.IsNullOrEmpty(file)) return;
            foreach (var part in GlbMeshes.Read(bundle + "/" + file))
            {
                var child = AddChild(root, part.Key);
                child.AddComponent<MeshFilter>().sharedMesh = Save(part.Value, part.Key + ".asset");
                child.AddComponent<MeshRenderer>().sharedMaterial = Save(MaterialFor(part.Key, cutout), part.Key + ".mat");
            }
        }

        void AddSpecies(GameObject root, Species species, Bounds land)
        {
            var meshes = GlbMeshes.Read(bundle + "/" + species.parts);
            var textures = Array.ConvertAll(species.textures, picture => Texture(picture.colour, Use.Cutout));
            var points = meshes.Values.SelectMany(mesh => mesh.vertices).ToArray();
            var height = Mathf.Max(points.Max(point => point.y), 1e-9f);
            var stem = Path.GetFileNameWithoutExtension(species.table) + "-";
            var isGrass = species.kind == "grass";

            var plants = AddChild(root, species.name).AddComponent<TerrabakePlants>();
            plants.table = Load<TextAsset>(species.table);
            plants.reach = points.Max(point => point.magnitude);
            // Unity culls by a mesh's bounds, and the shader may put it anywhere on the land.
            land.Expand(8 * plants.reach);
            foreach (var mesh in meshes.Values) mesh.bounds = land;
            plants.levels = Array.ConvertAll(species.levels, level => new TerrabakePlants.Level
            {
                triangles = level.triangles,
                meshes = Array.ConvertAll(level.parts, part => Save(meshes[part.node], stem + part.node + ".asset")),
                materials = Array.ConvertAll(level.parts, part =>
                {
                    var material = MaterialFor(isGrass ? "grass" : "plant", part.texture < 0 ? null : textures[part.texture]);
                    var sway = isGrass ? 1 : part.is_foliage ? FoliageSway : 0;
                    material.SetVector("_PlantForm", new Vector4(height, sway, part.faces_eye ? 1 : 0, 0));
                    return Save(material, stem + part.node + ".mat");
                }),
            });
        }

        void MakePrefab()
        {
            ImportMaps();
            var root = new GameObject(Path.GetFileName(bundle));
            try
            {
                AddMeshes(root, manifest.mesh);
                var land = root.GetComponentInChildren<MeshFilter>().sharedMesh.bounds;
                AddMeshes(root, manifest.water?.mesh);
                AddMeshes(root, manifest.markings?.mesh, Texture(manifest.markings?.shapes, Use.Exact));
                foreach (var species in manifest.scatter) AddSpecies(root, species, land);

                // Unity negates an OBJ's X, where the other meshes have their Z negated.
                var collider = AddChild(root, "collision");
                collider.transform.localRotation = Quaternion.Euler(0, 180, 0);
                collider.AddComponent<MeshCollider>().sharedMesh = Load<Mesh>(manifest.collision);

                Selection.activeObject = PrefabUtility.SaveAsPrefabAsset(root, output + "/" + root.name + ".prefab");
                AssetDatabase.SaveAssets();
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(root);
            }
        }
    }
}
