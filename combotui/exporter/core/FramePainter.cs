using System;
using System.Collections.Generic;
using System.Reflection;

namespace Combotui
{
    // Outlines tiles with Unity's immediate-mode GUI, which adds nothing to the scene. Unlike Mirror, it throws.
    sealed class FramePainter
    {
        const float Span = 0.96f, SmallestTile = 8, LargeTile = 40;

        readonly Type vector = Unity("Vector3"), rect = Unity("Rect");
        readonly MethodInfo currentEvent = Method("Event", "get_current"), eventType = Method("Event", "get_type"),
            mainCamera = Method("Camera", "get_main"), project = Method("Camera", "WorldToScreenPoint", "Vector3"),
            screenHeight = Method("Screen", "get_height"), white = Method("Texture2D", "get_whiteTexture"),
            getColor = Method("GUI", "get_color"), setColor = Method("GUI", "set_color", "Color"),
            drawTexture = Method("GUI", "DrawTexture", "Rect", "Texture");
        readonly object repaint = Enum.Parse(Unity("EventType"), "Repaint");
        readonly object gold = Activator.CreateInstance(Unity("Color"), 1f, 0.8f, 0.1f, 1f);

        static Type Unity(string name)
        {
            foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
            {
                Type type = assembly.GetType("UnityEngine." + name);
                if (type != null) return type;
            }
            throw new TypeLoadException("UnityEngine." + name);
        }

        // By parameter types, because of the overloads.
        static MethodInfo Method(string owner, string name, params string[] parameters)
        {
            MethodInfo method = Unity(owner).GetMethod(name, Array.ConvertAll(parameters, Unity));
            if (method == null) throw new MissingMethodException(owner + "." + name);
            return method;
        }

        static object Call(MethodInfo method, object target, params object[] arguments) { return method.Invoke(target, arguments); }

        public void Paint(List<int[]> tiles)
        {
            object happening = Call(currentEvent, null);
            if (happening == null || !repaint.Equals(Call(eventType, happening))) return;
            object camera = Mirror.Alive(Call(mainCamera, null));
            if (camera == null) return;
            object before = Call(getColor, null);
            try
            {
                Call(setColor, null, gold);
                foreach (int[] tile in tiles) Outline(camera, tile[0], tile[1]);
            }
            finally { Call(setColor, null, before); }
        }

        void Outline(object camera, int x, int y)
        {
            // A tile is one unit wide. It is measured each time, because the camera zooms.
            float[] centre = OnScreen(camera, x, y), next = OnScreen(camera, x + 1, y);
            float across = next[0] - centre[0], up = next[1] - centre[1], tile = (float)Math.Sqrt(across * across + up * up);
            if (centre[2] < 0 || !(tile >= SmallestTile)) return;
            float side = tile * Span, line = tile < LargeTile ? 2 : 3;
            // The camera counts pixels from the bottom, and the GUI from the top.
            float left = centre[0] - side / 2, top = (int)Call(screenHeight, null) - centre[1] - side / 2;
            Strip(left, top, side, line);
            Strip(left, top + side - line, side, line);
            Strip(left, top, line, side);
            Strip(left + side - line, top, line, side);
        }

        float[] OnScreen(object camera, float x, float y)
        {
            object point = Call(project, camera, Activator.CreateInstance(vector, x, y, 0f));
            return Array.ConvertAll(new[] { "x", "y", "z" }, axis => (float)vector.GetField(axis).GetValue(point));
        }

        void Strip(float x, float y, float width, float height)
        {
            Call(drawTexture, null, Activator.CreateInstance(rect, x, y, width, height), Call(white, null));
        }
    }
}
