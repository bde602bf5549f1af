// The commands for the camera and the GUI.
using System;
using System.Globalization;
using UnityEngine;

static class GuiCommands
{
    // One frame's events. Answers in JSON with what was drawn, and the colour that was left for the next to draw.
    public static string Paint(Action onGui)
    {
        GUI.drawn.Clear();
        GUI.color = new Color(0.25f, 0.5f, 0.75f, 1);
        foreach (EventType type in new[] { EventType.Layout, EventType.MouseDown, EventType.Repaint })
        {
            Event.current = new Event { type = type };
            onGui();
        }
        Event.current = null;
        return "{\"strips\":[" + string.Join(",", GUI.drawn) + "],\"color\":" + GUI.color + "}";
    }

    // "camera X Y Z PIXELS_A_TILE", "camera destroyed" or "camera none".
    public static void MoveCamera(string[] words)
    {
        Func<int, float> number = index => float.Parse(words[index], CultureInfo.InvariantCulture);
        if (words[1] == "none") Camera.main = null;
        else if (words[1] == "destroyed") Camera.main.destroyed = true;
        else Camera.main = new Camera { position = new Vector3(number(1), number(2), number(3)), zoom = number(4) };
    }
}
