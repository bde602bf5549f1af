// Sums up every field that can be reached from the game's statics, to show that polling changes none.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

static class Fingerprint
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    public static string Take()
    {
        var waiting = new Queue<object>(new object[] { UnityEngine.Object.everything });
        foreach (Type type in typeof(BuildingPool).Assembly.GetTypes().Where(type => !type.ContainsGenericParameters))
            foreach (FieldInfo field in Fields(type, BindingFlags.Static))
                if (!field.Name.StartsWith("<>")) waiting.Enqueue(field.GetValue(null)); // the compiler caches delegates in those
        var seen = new HashSet<object>();
        long sum = 0;
        while (waiting.Count > 0)
        {
            object value = waiting.Dequeue();
            if (value == null || value is string || value is Enum || value.GetType().IsPrimitive) sum = unchecked(sum * 31 + (value ?? -1).GetHashCode());
            else if (!(value is ValueType) && !seen.Add(value)) continue;
            else if (value is IEnumerable) foreach (object item in (IEnumerable)value) waiting.Enqueue(item);
            else foreach (FieldInfo field in Fields(value.GetType(), BindingFlags.Instance)) waiting.Enqueue(field.GetValue(value));
        }
        return sum.ToString();
    }

    static IEnumerable<FieldInfo> Fields(Type type, BindingFlags kind)
    {
        for (; type != null; type = type.BaseType)
            foreach (FieldInfo field in type.GetFields(Declared | kind)) yield return field;
    }
}
