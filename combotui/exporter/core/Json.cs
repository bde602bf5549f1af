using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Combotui
{
    // A JSON object that keeps its order and leaves out nulls. The game's own JSON library cannot be relied on.
    sealed class Json : IEnumerable
    {
        readonly List<KeyValuePair<string, object>> fields = new List<KeyValuePair<string, object>>();

        public void Add(string name, object value)
        {
            if (value != null) fields.Add(new KeyValuePair<string, object>(name, value));
        }

        public void AddAll(Json other)
        {
            if (other != null) fields.AddRange(other.fields);
        }

        public IEnumerator GetEnumerator() { return fields.GetEnumerator(); }

        public int Count { get { return fields.Count; } }

        public override string ToString() { return Text(this); }

        public static string Text(object value)
        {
            var text = new StringBuilder();
            Write(text, value);
            return text.ToString();
        }

        static void Write(StringBuilder text, object value)
        {
            long? whole = Mirror.Number(value);
            if (whole != null) text.Append(whole.Value.ToString(CultureInfo.InvariantCulture));
            else if (value is bool) text.Append((bool)value ? "true" : "false");
            else if (Mirror.Real(value) != null)
            {
                double number = Mirror.Real(value).Value;
                // A float has seven digits: more would turn 1.1 into 1.10000002.
                string digits = number.ToString(value is float ? "G7" : "R", CultureInfo.InvariantCulture);
                text.Append(double.IsNaN(number) || double.IsInfinity(number) ? "null" : digits);
            }
            else if (value is string) Quote(text, (string)value);
            else if (value is IEnumerable)
            {
                bool isObject = value is Json, first = true;
                text.Append(isObject ? '{' : '[');
                foreach (object item in (IEnumerable)value)
                {
                    if (!first) text.Append(',');
                    first = false;
                    if (isObject) Quote(text, ((KeyValuePair<string, object>)item).Key).Append(':');
                    Write(text, isObject ? ((KeyValuePair<string, object>)item).Value : item);
                }
                text.Append(isObject ? '}' : ']');
            }
            else text.Append("null");
        }

        static StringBuilder Quote(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (char letter in value)
            {
                if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') text.Append("\\u").Append(((int)letter).ToString("x4"));
                else text.Append(letter);
            }
            return text.Append('"');
        }
    }
}
