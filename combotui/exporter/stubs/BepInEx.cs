// Only what the plugin refers to, with the signatures of BepInEx 5.4. The loader objects to a reference to a later
// version than its own, so this is the first of the line.
using System;

[assembly: System.Reflection.AssemblyVersion("5.4.0.0")]

namespace BepInEx
{
    [AttributeUsage(AttributeTargets.Class, AllowMultiple = false)]
    public class BepInPlugin : Attribute
    {
        public BepInPlugin(string GUID, string Name, string Version) { this.GUID = GUID; }

        public string GUID { get; protected set; }
    }

    // The real one is a MonoBehaviour. The plugin uses nothing that it inherits, and so needs no reference to Unity.
    public abstract class BaseUnityPlugin
    {
        protected BaseUnityPlugin() { }
    }
}
