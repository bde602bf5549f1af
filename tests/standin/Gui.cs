// Unity's immediate-mode GUI, which is an assembly of its own. It notes what is drawn.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum EventType { MouseDown = 0, Repaint = 7, Layout = 8 }

    public sealed class Event
    {
        public static Event current { get; set; }
        public EventType type { get; set; }
    }

    public class GUI
    {
        public static readonly List<string> drawn = new List<string>();
        public static bool broken;
        public static Color color { get; set; }

        public static void DrawTexture(Rect position, Texture image, bool alphaBlend) { throw new InvalidOperationException("the wrong overload"); }
        public static void DrawTexture(Rect position, Texture image)
        {
            if (broken || Event.current == null || image == null) throw new ArgumentException("cannot draw");
            drawn.Add(FormattableString.Invariant(
                $"{{\"event\":\"{Event.current.type}\",\"rect\":[{position.x},{position.y},{position.width},{position.height}],\"color\":{color}}}"));
        }
    }
}
