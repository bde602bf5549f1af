using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;

namespace Combotui
{
    // Reads the game by name. Nothing here throws: a member that is missing, or that throws, gives null and is noted.
    // Members are cached, instances never, because the game rebuilds its singletons with each scene.
    sealed class Mirror
    {
        public const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance
            | BindingFlags.Static | BindingFlags.DeclaredOnly;
        static readonly object[] Nothing = new object[0];
        static readonly string[] UnityTypes = {
            "UnityEngine.Application", "UnityEngine.Object", "UnityEngine.Resources", "UnityEngine.FindObjectsSortMode",
        };

        public readonly SortedDictionary<string, string> Problems = new SortedDictionary<string, string>(StringComparer.Ordinal);
        // For each field that rests on a guessed member, whether the guess has ever given a value.
        public readonly SortedDictionary<string, bool> Guesses = new SortedDictionary<string, bool>(StringComparer.Ordinal);
        readonly Dictionary<string, Type> types = new Dictionary<string, Type>();
        readonly Dictionary<Type, Dictionary<string, MemberInfo>> members = new Dictionary<Type, Dictionary<string, MemberInfo>>();
        // The number of parameters of each method that has optional ones beyond our arguments.
        readonly Dictionary<MemberInfo, int> longer = new Dictionary<MemberInfo, int>();

        // False until the game's own assembly is loaded.
        public bool FindGame()
        {
            if (types.Count > 0) return true;
            Assembly[] loaded = AppDomain.CurrentDomain.GetAssemblies();
            Assembly game = Array.Find(loaded, assembly => assembly.GetName().Name == "Assembly-CSharp");
            if (game == null) return false;
            Type[] found;
            try { found = game.GetTypes(); }
            catch (ReflectionTypeLoadException partly) { found = partly.Types; }
            // By simple name, because several namespaces are not known.
            foreach (Type type in found)
                if (type != null && !type.IsNested && !types.ContainsKey(type.Name)) types[type.Name] = type;
            foreach (Assembly assembly in loaded)
                foreach (string name in UnityTypes)
                {
                    Type unity = assembly.GetType(name);
                    if (unity != null) types[name] = unity;
                }
            return true;
        }

        public Type TypeNamed(string name, bool expected = true)
        {
            Type type;
            if (!types.TryGetValue(name, out type) && expected) Problems[name] = "missing";
            return type;
        }

        public object Singleton(string name, bool expected = true)
        {
            Type type = TypeNamed(name, expected);
            // Reading Instance when there is none makes Unity log an error.
            if (type == null || false.Equals(Guess(type, "HasInstance"))) return null;
            return Read(type, "Instance", null, expected);
        }

        // A field or property. Pass a Type for a static one.
        public object Get(object owner, string name) { return Read(owner, name, null, true); }

        public object Call(object owner, string name, params object[] arguments) { return Read(owner, name, arguments, true); }

        // For a call that the game may refuse by throwing. Only a missing method is noted.
        public object Attempt(object owner, string name, params object[] arguments) { return Read(owner, name, arguments, true, true); }

        // The first of some members that may well not exist.
        public object Guess(object owner, params string[] names)
        {
            foreach (string name in names)
            {
                object value = Read(owner, name, null, false);
                if (value != null) return value;
            }
            return null;
        }

        // Finding nothing is a miss only where there was something to find.
        public T Guessed<T>(string field, T value, bool expected = true)
        {
            if (value != null || (expected && !Guesses.ContainsKey(field))) Guesses[field] = value != null;
            return value;
        }

        // A collection's living items. A lazy one does its work, and may throw, only as it is walked.
        public List<object> List(object owner, string name)
        {
            object collection = Get(owner, name);
            try { return collection == null ? null : Items(collection); }
            catch (Exception error)
            {
                Problems[owner.GetType().Name + "." + name] = error.GetType().Name;
                return null;
            }
        }

        // Returns whether there were any.
        public bool ForgetExceptions()
        {
            return new List<string>(Problems.Keys).RemoveAll(name => Problems[name] != "missing" && Problems.Remove(name)) > 0;
        }

        // Null in the game, as opposed to unreadable.
        public bool IsNull(object owner, string name)
        {
            return Get(owner, name) == null && !Problems.ContainsKey(owner.GetType().Name + "." + name);
        }

        object Read(object owner, string name, object[] arguments, bool expected, bool mayThrow = false)
        {
            if (owner == null) return null;
            Type type = owner as Type ?? owner.GetType();
            try
            {
                MemberInfo member = Find(type, name, arguments);
                if (member == null)
                {
                    if (expected) Problems[type.Name + "." + name] = "missing";
                    return null;
                }
                object target = owner is Type ? null : owner;
                var field = member as FieldInfo;
                return Alive(field != null ? field.GetValue(target) : Invoke((MethodInfo)member, target, arguments ?? Nothing));
            }
            catch (Exception error)
            {
                if (expected && !mayThrow) Problems[type.Name + "." + name] = (error.InnerException ?? error).GetType().Name;
                return null;
            }
        }

        object Invoke(MethodInfo method, object target, object[] arguments)
        {
            int count;
            if (!longer.TryGetValue(method, out count)) return method.Invoke(target, arguments);
            var all = new object[count];
            for (int i = 0; i < count; i++) all[i] = i < arguments.Length ? arguments[i] : Type.Missing;
            object result = method.Invoke(target, all);
            Array.Copy(all, arguments, arguments.Length); // for out parameters
            return result;
        }

        // A destroyed Unity object is not null, but it says that it equals null.
        public static object Alive(object value)
        {
            return value == null || (!(value is ValueType) && value.Equals(null)) ? null : value;
        }

        MemberInfo Find(Type type, string name, object[] arguments)
        {
            Dictionary<string, MemberInfo> known;
            if (!members.TryGetValue(type, out known)) members[type] = known = new Dictionary<string, MemberInfo>();
            MemberInfo member;
            if (known.TryGetValue(name, out member)) return member;
            // One level at a time: that finds private base fields, and the nearer of two members that share a name.
            for (Type level = type; level != null && member == null; level = level.BaseType)
            {
                if (arguments != null) member = Overload(level, name, arguments);
                else
                {
                    PropertyInfo property = level.GetProperty(name, Declared);
                    member = property != null ? property.GetGetMethod(true) : (MemberInfo)level.GetField(name, Declared);
                }
            }
            return known[name] = member;
        }

        // The shortest that fits. The game has optional parameters, and a mod's call in C# does not show where.
        MethodInfo Overload(Type level, string name, object[] arguments)
        {
            MethodInfo best = null;
            foreach (MethodInfo method in level.GetMethods(Declared))
                if (method.Name == name && Accepts(method, arguments) && (best == null || Arity(method) < Arity(best))) best = method;
            if (best != null && Arity(best) > arguments.Length) longer[best] = Arity(best);
            return best;
        }

        static int Arity(MethodInfo method) { return method.GetParameters().Length; }

        static bool Accepts(MethodInfo method, object[] arguments)
        {
            ParameterInfo[] parameters = method.GetParameters();
            if (parameters.Length < arguments.Length) return false;
            for (int i = arguments.Length; i < parameters.Length; i++)
                if (!parameters[i].IsOptional) return false;
            for (int i = 0; i < arguments.Length; i++)
            {
                Type wanted = parameters[i].ParameterType;
                if (arguments[i] == null ? wanted.IsValueType : !wanted.IsInstanceOfType(arguments[i])) return false;
            }
            return true;
        }

        public static List<object> Items(object collection)
        {
            var items = new List<object>();
            foreach (object item in collection as IEnumerable ?? Nothing)
                if (Alive(item) != null) items.Add(item);
            return items;
        }

        // An enum or an integer as a number, else null.
        public static long? Number(object value)
        {
            bool whole = value is Enum || value is int || value is long || value is short || value is byte || value is uint;
            return whole ? Convert.ToInt64(value, CultureInfo.InvariantCulture) : (long?)null;
        }

        // Any kind of number, else null. Endless points outgrow a long, so a later game may keep them in something larger.
        public static double? Real(object value)
        {
            if (value is float || value is double || value is ulong || value is decimal) return Convert.ToDouble(value, CultureInfo.InvariantCulture);
            return Number(value);
        }

        // A guessed member may be of any type, and text where a number belongs would spoil the whole file.
        public static object Numeric(object value) { return Real(value) == null ? null : value; }

        public static bool IsTag(object tag) { return (Number(tag) ?? 0) != 0; }
    }
}
