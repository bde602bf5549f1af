using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Combotui
{
    // memory.txt: what one run has shown of this player's game, kept for the next. Each line is name=number.
    sealed class Memory
    {
        const string FileName = "memory.txt";
        const double Largest = 1e18;
        readonly Outbox outbox;
        readonly SortedDictionary<string, double> facts = new SortedDictionary<string, double>(StringComparer.Ordinal);

        public Memory(Outbox outbox)
        {
            this.outbox = outbox;
            try
            {
                foreach (string line in File.ReadAllLines(Path.Combine(outbox.Folder, FileName)))
                {
                    string[] parts = line.Split('=');
                    double value;
                    if (parts.Length == 2 && double.TryParse(parts[1], NumberStyles.None, CultureInfo.InvariantCulture, out value) && value <= Largest)
                        facts[parts[0]] = value;
                }
            }
            catch (Exception) { } // Nothing is known yet.
        }

        public double? Recall(string name)
        {
            double value;
            return facts.TryGetValue(name, out value) ? value : (double?)null;
        }

        public bool? Holds(string name) { return Recall(name) == null ? (bool?)null : Recall(name) > 0; }

        public void Keep(string name, bool holds) { Keep(name, holds ? 1 : 0); }

        public void Keep(string name, double value)
        {
            if (Recall(name) == value) return;
            facts[name] = value;
            var text = new StringBuilder();
            foreach (KeyValuePair<string, double> fact in facts) text.AppendFormat(CultureInfo.InvariantCulture, "{0}={1:F0}\n", fact.Key, fact.Value);
            outbox.Put(FileName, text.ToString());
        }

        // For an amount that other gains can blur. It is sure once it has come out the same twice running.
        public void Measure(string name, double amount)
        {
            Keep(name + ".sure", Recall(name) == amount);
            Keep(name, amount);
        }

        public bool IsSure(string name) { return Holds(name + ".sure") == true; }
    }
}
