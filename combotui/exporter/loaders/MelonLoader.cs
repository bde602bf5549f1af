using MelonLoader;

[assembly: MelonInfo(typeof(Combotui.Mod), "combotui exporter", Combotui.Exporter.Version, "combotui")]
[assembly: MelonGame("Crux Games", "Combolands")]

namespace Combotui
{
    public sealed class Mod : MelonMod
    {
        readonly Exporter exporter = new Exporter();

        public override void OnUpdate() { exporter.Frame(); }

        public override void OnGUI() { exporter.Draw(); }
    }
}
