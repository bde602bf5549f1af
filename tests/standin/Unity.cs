// The little of Unity that the exporter can see.
namespace UnityEngine
{
    public class Object
    {
        public bool destroyed;
        public override bool Equals(object other) { return other == null ? destroyed : ReferenceEquals(this, other); }
        public override int GetHashCode() { return base.GetHashCode(); }
    }

    public class MonoBehaviour : Object
    {
        public bool active = true;
        public bool isActiveAndEnabled { get { return active; } }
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
