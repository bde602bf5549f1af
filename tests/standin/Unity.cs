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
        public static int searches;

        public static Object[] FindObjectsOfTypeAll(Type type)
        {
            searches++;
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

    public static class Application
    {
        public static string dataPath { get; set; }
        public static string version { get { return "stand-in \"1\""; } }
    }
}
