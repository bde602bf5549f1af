using System;

namespace Combotui
{
    // What clearing a milestone pays. No source names the amounts, so they are those of the last one cleared.
    sealed class Payouts
    {
        const int GoldAWeek = 1; // as players report
        static readonly string[] Parts = { "gold", "goldAWeek", "rerolls", "removes", "dismisses" };

        readonly HeirloomReader heirlooms;
        readonly Memory memory;

        public Payouts(Mirror game, Memory memory)
        {
            heirlooms = new HeirloomReader(game);
            this.memory = memory;
        }

        // `weeksPay` is whether unused weeks pay gold, which is an unlock.
        public void Learn(Purse before, Purse after, long weeksUnused, bool? weeksPay)
        {
            // The engine adds the heirlooms' part itself.
            long? gold = after.Gold - before.Gold - heirlooms.Gold("GoldenHorseshoe") - heirlooms.Gold("CoinBag") * weeksUnused;
            if (!(gold >= 0)) return;
            long rate = weeksPay ?? gold >= GoldAWeek * weeksUnused ? GoldAWeek : 0;
            long?[] amounts = {
                gold - rate * weeksUnused, rate, after.Rerolls - before.Rerolls, after.Removes - before.Removes, after.Dismisses - before.Dismisses,
            };
            for (int i = 0; i < Parts.Length; i++) memory.Measure("payout." + Parts[i], Math.Max(0, amounts[i] ?? 0));
        }

        // Null until one has been seen.
        public Json Read(Moment now)
        {
            var payout = new Json();
            foreach (string part in Parts) payout.Add(part, memory.Recall("payout." + part));
            now.Assume("payout", !Array.TrueForAll(Parts, part => memory.IsSure("payout." + part)));
            return payout.Count == 0 ? null : payout;
        }
    }
}
