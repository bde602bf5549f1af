using BepInEx;

namespace Combotui
{
    [BepInPlugin("combotui.exporter", "combotui exporter", Exporter.Version)]
    public sealed class Plugin : BaseUnityPlugin
    {
        readonly Exporter exporter = new Exporter();

        void Update() { exporter.Frame(); }

        void OnGUI() { exporter.Draw(); }
    }
}
