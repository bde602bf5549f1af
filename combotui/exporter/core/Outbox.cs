using System;
using System.Collections.Generic;
using System.IO;

namespace Combotui
{
    // Writes files whole or not at all. Windows refuses to replace a file that a reader has open, so a failed write
    // waits for the next poll; it never sleeps, because it runs inside the game's frame.
    sealed class Outbox
    {
        public readonly string Folder;
        public string LastFailure;
        readonly Dictionary<string, string> latest = new Dictionary<string, string>();
        readonly List<string> unsent = new List<string>();

        public Outbox(string folder) { Folder = folder; }

        public void Put(string name, string text, bool evenIfSame = false)
        {
            string before;
            if (!evenIfSame && latest.TryGetValue(name, out before) && before == text) return;
            latest[name] = text;
            if (!unsent.Contains(name)) unsent.Add(name);
        }

        // For files that someone has deleted.
        public void RestoreMissing()
        {
            foreach (string name in latest.Keys)
                if (!unsent.Contains(name) && !File.Exists(Path.Combine(Folder, name))) unsent.Add(name);
        }

        public void Flush()
        {
            if (unsent.Count > 0) unsent.RemoveAll(TryWrite);
        }

        bool TryWrite(string name)
        {
            string path = Path.Combine(Folder, name), draft = path + ".tmp";
            try
            {
                Directory.CreateDirectory(Folder);
                File.WriteAllText(draft, latest[name]);
                if (File.Exists(path)) File.Replace(draft, path, null);
                else File.Move(draft, path);
                return true;
            }
            catch (Exception error)
            {
                LastFailure = name + ": " + error.GetType().Name;
                return false;
            }
        }
    }
}
