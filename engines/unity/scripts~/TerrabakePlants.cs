using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    /// <summary>Draws one species of a bundle as instances, in cells that each take one level of detail.</summary>
    [ExecuteAlways]
    public sealed class TerrabakePlants : MonoBehaviour
    {
        [Serializable]
        public sealed class Level
        {
            public int triangles;
            public Mesh[] meshes;
            public Material[] materials;
        }

        [Tooltip("The bundle's instance table.")]
        public TextAsset table;
        public Level[] levels;
        [Tooltip("From a plant's root to its furthest point, at scale 1.")]
        public float reach = 1;
        [Tooltip("Lower it to save triangles.")]
        [Range(0.05f, 2)]
        public float detail = 1;

        const int MostInCell = 250;
        // A plant's size on the screen, in pixels, below which a cell is thinned.
        const float ThinningPixels = 4;

        sealed class Cell
        {
            public Bounds roots;
            public float scale;
            public int count;
            public MaterialPropertyBlock instances;
        }

        Cell[] cells;
        readonly Matrix4x4[] matrices = new Matrix4x4[MostInCell];

        void OnValidate() => cells = null;

        static float[][] Rows(string text) => text.Split('\n').Skip(1).Where(line => line.Contains(","))
            .Select(line => Array.ConvertAll(
                line.Split(','), number => float.Parse(number, System.Globalization.CultureInfo.InvariantCulture)))
            .ToArray();

        static Vector4 LinearTint(float[] row) => new Color(row[8] / 255, row[9] / 255, row[10] / 255).linear;

        // Halves the rows along the longer side until they fit one draw.
        static Cell[] Split(float[][] rows)
        {
            if (rows.Length == 0) return new Cell[0];
            var roots = new Bounds(new Vector3(rows[0][0], rows[0][1], -rows[0][2]), Vector3.zero);
            foreach (var row in rows) roots.Encapsulate(new Vector3(row[0], row[1], -row[2]));
            if (rows.Length > MostInCell)
            {
                var sorted = rows.OrderBy(row => row[roots.size.x > roots.size.z ? 0 : 2]).ToArray();
                var half = rows.Length / 2;
                return Split(sorted.Take(half).ToArray()).Concat(Split(sorted.Skip(half).ToArray())).ToArray();
            }
            // In an order of which every leading part is evenly spread.
            rows = rows.Select((row, i) => new { row, rank = i * 0.618034f % 1 }).OrderBy(plant => plant.rank)
                .Select(plant => plant.row).ToArray();
            var block = new MaterialPropertyBlock();
            block.SetVectorArray("_PlantPlace", rows.Select(row => new Vector4(row[0], row[1], row[2], row[7])).ToArray());
            block.SetVectorArray("_PlantRotation", rows.Select(row => new Vector4(row[3], row[4], row[5], row[6])).ToArray());
            block.SetVectorArray("_PlantTint", rows.Select(LinearTint).ToArray());
            var scale = rows.Average(row => row[7]);
            return new[] { new Cell { roots = roots, scale = scale, count = rows.Length, instances = block } };
        }

        void LateUpdate()
        {
            var view = Camera.main;
            if (table == null || levels == null || levels.Length == 0 || view == null) return;
            if (cells == null) cells = Split(Rows(table.text));
            // The shader places each plant within the terrain's space, so every instance has the terrain's matrix.
            var toWorld = transform.localToWorldMatrix;
            for (var i = 0; i < matrices.Length; ++i) matrices[i] = toWorld;

            var eye = transform.InverseTransformPoint(view.transform.position);
            var focalPixels = detail * view.projectionMatrix.m11 * view.pixelHeight / 2;
            foreach (var cell in cells)
            {
                var pixels = reach * cell.scale * focalPixels / Mathf.Max(Mathf.Sqrt(cell.roots.SqrDistance(eye)), 1e-6f);
                var kept = Mathf.Min(pixels / ThinningPixels, 1);
                var count = Mathf.RoundToInt(cell.count * kept * kept);
                if (count == 0) continue;
                var number = 0;
                while (number + 1 < levels.Length && pixels < Mathf.Pow(levels[number].triangles, 0.75f)) ++number;
                var level = levels[number];
                for (var part = 0; part < level.meshes.Length; ++part)
                {
                    Graphics.DrawMeshInstanced(level.meshes[part], 0, level.materials[part], matrices, count,
                        cell.instances, ShadowCastingMode.Off, false, gameObject.layer);
                }
            }
        }
    }
}
