// The little of Unity that the exporter can see.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public enum FindObjectsSortMode { None, InstanceID }

    public class Object
    {
        public static readonly List<MonoBehaviour> everything = new List<MonoBehaviour>();
        public bool destroyed;
        public override bool Equals(object other) { return other == null ? destroyed : ReferenceEquals(this, other); }
        public override int GetHashCode() { return base.GetHashCode(); }

        public static T[] FindObjectsByType<T>(FindObjectsSortMode order) { throw new InvalidOperationException("the wrong overload"); }
        public static Object[] FindObjectsByType(Type type, FindObjectsSortMode order)
        {
            return Resources.FindObjectsOfTypeAll(type).Where(found => !((MonoBehaviour)found).prefab).ToArray();
        }
    }

    public static class Resources
    {
        public static readonly List<Type> searches = new List<Type>();

        public static Object[] FindObjectsOfTypeAll(Type type)
        {
            searches.Add(type);
            return Object.everything.Where(found => !found.destroyed && type.IsInstanceOfType(found)).ToArray();
        }
    }

    public class MonoBehaviour : Object
    {
        public bool active = true, prefab;
        public List<MonoBehaviour> parts = new List<MonoBehaviour>(); // the components of its object
        public bool isActiveAndEnabled { get { return active && !prefab; } }
        public MonoBehaviour GetComponent(string name) { throw new InvalidOperationException("the wrong overload"); }
        public MonoBehaviour GetComponent(Type type) { return parts.Find(type.IsInstanceOfType); }
        public MonoBehaviour GetComponentInChildren(Type type) { return GetComponent(type); }
    }

    public struct Vector2Int
    {
        public int x { get; set; }
        public int y { get; set; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Rect
    {
        public readonly float x, y, width, height;
        public Rect(float x, float y, float width, float height) { this.x = x; this.y = y; this.width = width; this.height = height; }
    }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a) { this.r = r; this.g = g; this.b = b; this.a = a; }
        public override string ToString() { return FormattableString.Invariant($"[{r},{g},{b},{a}]"); }
    }

    public class Texture : Object { }

    public sealed class Texture2D : Texture
    {
        public static Texture2D whiteTexture { get { return new Texture2D(); } }
    }

    public sealed class Screen
    {
        public static int width { get { return 1920; } }
        public static int height { get { return 1080; } }
    }

    // Orthographic, looking along z.
    public sealed class Camera : Object
    {
        public static Camera main { get; set; }
        public Vector3 position;
        public float zoom;

        public Vector3 WorldToScreenPoint(Vector3 point, int eye) { throw new InvalidOperationException("the wrong overload"); }
        public Vector3 WorldToScreenPoint(Vector3 point)
        {
            if (destroyed) throw new NullReferenceException();
            return new Vector3(Screen.width / 2 + (point.x - position.x) * zoom, Screen.height / 2 + (point.y - position.y) * zoom, point.z - position.z);
        }
    }

    public static class Application
    {
        public static string dataPath { get; set; }
        public static string version { get { return "stand-in \"1\""; } }
    }
}
