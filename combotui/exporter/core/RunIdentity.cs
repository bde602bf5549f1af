using System;
using System.Globalization;
using System.IO;

namespace Combotui
{
    // The game has no run id. A run is the same one for as long as its island is, and its milestone does not go back:
    // Continue returns to the start of a milestone, never to an earlier one.
    sealed class RunIdentity
    {
        const string FileName = "run.txt";
        readonly Outbox outbox;
        string id;
        long island, milestone;

        public RunIdentity(Outbox outbox)
        {
            this.outbox = outbox;
            try
            {
                string[] parts = File.ReadAllText(Path.Combine(outbox.Folder, FileName)).Split(' ');
                island = long.Parse(parts[1], CultureInfo.InvariantCulture);
                milestone = long.Parse(parts[2], CultureInfo.InvariantCulture);
                id = parts[0];
            }
            catch (Exception) { } // No earlier run is known.
        }

        public string For(long islandNow, long milestoneNow)
        {
            if (id == null || islandNow != island || milestoneNow < milestone) id = Guid.NewGuid().ToString("N").Substring(0, 12);
            island = islandNow;
            milestone = milestoneNow;
            outbox.Put(FileName, string.Format(CultureInfo.InvariantCulture, "{0} {1} {2}", id, island, milestone));
            return id;
        }
    }
}
