using System.Collections.Generic;

namespace Combotui
{
    // What it costs to redraw the shop's cards, or the quests. Where the price cannot be read, it follows the redraws of this visit.
    sealed class Redraws
    {
        const int AssumedRise = 1; // as players report of the shop

        readonly Memory memory;
        readonly string phase;
        readonly int assumedFirst;
        // All that has been on show since the last redraw.
        readonly List<object> drawn = new List<object>();
        double? lastPrice;
        // Gold that went with nothing to show for it: a redraw may be paid for before it shows.
        long spent;

        public Redraws(Memory memory, string phase, int assumedFirst)
        {
            this.memory = memory;
            this.phase = phase;
            this.assumedFirst = assumedFirst;
        }

        public int Drawn { get { return drawn.Count; } }

        double Next
        {
            get { return lastPrice + (memory.Recall(phase + ".redrawRise") ?? AssumedRise) ?? memory.Recall(phase + ".firstRedraw") ?? assumedFirst; }
        }

        public void Watch(Moment before, Moment now, List<object> shown)
        {
            if (now.Phase != phase)
            {
                spent = 0;
                if (now.Interrupts) return;
                drawn.Clear();
                lastPrice = null;
                return;
            }
            if (before != null && before.Purse.Gold > now.Purse.Gold) spent = (before.Purse.Gold - now.Purse.Gold).Value;
            if (before != null && now.HasGainedSince(before)) spent = 0;
            List<object> fresh = shown.FindAll(one => !drawn.Contains(one));
            // They may come into view one by one, and one may be drawn again.
            if (fresh.Count > 0 && 2 * fresh.Count >= shown.Count && !drawn.TrueForAll(shown.Contains)) Redraw(shown);
            else drawn.AddRange(fresh);
        }

        void Redraw(List<object> shown)
        {
            if (spent > 0 && lastPrice == null) memory.Keep(phase + ".firstRedraw", spent);
            if (spent > 0 && spent >= lastPrice) memory.Keep(phase + ".redrawRise", spent - lastPrice.Value);
            lastPrice = spent > 0 ? spent : Next;
            spent = 0;
            drawn.Clear();
            drawn.AddRange(shown);
        }

        public void AddTo(Json state, Moment now)
        {
            now.Assume("redrawPrice", now.RedrawPrice == null);
            state.Add("redrawPrice", now.RedrawPrice ?? Next);
        }
    }
}
