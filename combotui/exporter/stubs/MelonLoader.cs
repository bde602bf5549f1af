// Only what the mod refers to, with the signatures of MelonLoader 0.6 and 0.7.
using System;

[assembly: System.Reflection.AssemblyVersion("0.6.0.0")]

namespace MelonLoader
{
    [AttributeUsage(AttributeTargets.Assembly)]
    public class MelonInfoAttribute : Attribute
    {
        public MelonInfoAttribute(Type type, string name, string version, string author, string downloadLink = null) { SystemType = type; }

        public Type SystemType { get; internal set; }
    }

    [AttributeUsage(AttributeTargets.Assembly, AllowMultiple = true)]
    public class MelonGameAttribute : Attribute
    {
        public MelonGameAttribute(string developer = null, string name = null) { }
    }

    public abstract class MelonBase
    {
        public virtual void OnUpdate() { }

        public virtual void OnGUI() { }
    }

    public abstract class MelonTypeBase<T> : MelonBase where T : MelonTypeBase<T> { }

    public abstract class MelonMod : MelonTypeBase<MelonMod> { }
}
