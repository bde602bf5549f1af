using System;
using System.Collections.Generic;

namespace Combotui
{
    // Follows one run from moment to moment, for the fields of state.json that no single read can give.
    sealed class Run
    {
        // No source names the member.
        static readonly string[] BuiltFlags = { "BuiltThisTurn", "WasBuiltThisTurn", "_builtThisTurn", "_wasBuiltThisTurn" };

        public readonly string Id;
        readonly Mirror game;
        readonly Ranks ranks;
        readonly MilestoneReader milestones;
        readonly Unlocks unlocks;
        readonly Payouts payouts;
        readonly Shopping shopping;
        readonly Quests quests;
        readonly Bribes bribes = new Bribes();
        readonly Boon rareDraw, placeAnywhere;
        // The last moment of all, the last with cards on offer, and the first of its week.
        Moment before, played, weekStart;
        // From the polls between moments: the latest, and the last before the milestone's summary.
        Glimpse latest, beforePayout;
        bool pickedUp; // any card, this week
        long? firstGain; // of gold, since cards were last on offer
        Reward claimed; // what a quest has paid since then

        sealed class Glimpse
        {
            public Purse Purse;
            public long WeeksLeft;
        }

        public Run(string id, Mirror game, Memory memory)
        {
            Id = id;
            this.game = game;
            var ladder = new Ladder(game);
            ranks = new Ranks(game, ladder, memory);
            milestones = new MilestoneReader(game, ladder, ranks, memory);
            unlocks = new Unlocks(game, memory);
            payouts = new Payouts(game, memory);
            shopping = new Shopping(memory);
            quests = new Quests(memory);
            rareDraw = Boon.RareDraw(game);
            placeAnywhere = Boon.PlaceAnywhere(game);
        }

        // Call on every poll. Only the order of gains tells a skip's gold or a payout from what the buildings paid.
        public void Watch(Moment now, bool holding, bool summary)
        {
            Purse purse = now.Purse;
            pickedUp |= holding;
            if (played != null && firstGain == null && purse.Gold != played.Purse.Gold) firstGain = purse.Gold - played.Purse.Gold;
            long weeksLeft = Math.Max(0, now.Progress.WeeksLeft ?? 0);
            if (summary && beforePayout == null && latest != null)
                beforePayout = new Glimpse { Purse = latest.Purse, WeeksLeft = Math.Min(latest.WeeksLeft, weeksLeft) };
            latest = new Glimpse { Purse = purse, WeeksLeft = weeksLeft };
            // A quest's reward can be claimed as the milestone closes, and is no part of the payout.
            Reward paid = quests.Watch(now, summary);
            claimed = paid ?? claimed;
            if (paid != null && beforePayout != null) beforePayout.Purse = beforePayout.Purse.Plus(paid);
        }

        public void AddTo(Json state, Moment now)
        {
            Json milestone = milestones.Read(now, quests.OwesPack);
            if (played != null && now.Stage.Follows(played.Stage) && (now.Between || beforePayout != null)) EndMilestone(now);
            bool dealt = now.InPlay && WasDealt(now);
            if (now.InPlay) Play(now);
            milestone.Add("payout", payouts.Read(now));
            state.Add("milestone", milestone);
            state.Add("rank", ranks.Rank);
            unlocks.AddTo(state, now, ranks);

            List<object> built = now.BuiltSince(before ?? now);
            bool innBuilt = built.Exists(building => Convert.ToString(game.Get(building, "Tag")) == "Inn");
            rareDraw.AddTo(state, before, now, innBuilt, dealt || OpenedPackOfRarities(now));
            placeAnywhere.AddTo(state, before, now, false, built.Count > 0);

            shopping.AddTo(state, before, now);
            quests.AddTo(state, before, now);
            bribes.AddTo(state, now);
            state.Add("assumed", now.Assumed);
            before = now;
        }

        void EndMilestone(Moment now)
        {
            long weeksUnused = Math.Max(0, (played.Progress.WeeksLeft ?? 0) - (played.Met ? 0 : 1));
            // A bribe ends one early too, and costs gold.
            if (!played.Met && weeksUnused > 0 && !(firstGain < 0)) unlocks.SawWhetherThePlayerChooses(false);
            bool bribed = played.MayBribe && !played.Met && firstGain < 0;
            if (bribed) bribes.Saw(-firstGain.Value);
            // If nothing has come since the summary, it was paid before.
            Purse unpaid = beforePayout != null && now.Purse.Gold > beforePayout.Purse.Gold ? beforePayout.Purse : played.Purse.Plus(claimed);
            // Endless play starts with no gold, and no source says what a bribed milestone pays.
            if (now.Stage.Round != 0 && !bribed)
                payouts.Learn(unpaid, now.Purse, beforePayout == null ? weeksUnused : beforePayout.WeeksLeft, unlocks.Read("GoldPerWeekEarly"));
            played = null;
        }

        void Play(Moment now)
        {
            long? weeks = now.WeeksSince(played);
            if (weeks == 1 && !pickedUp && now.BuiltSince(weekStart).Count == 0) unlocks.SawSkip(now, firstGain ?? 0);
            // In mid-week it shows nothing, since the game may look at the score only as the week ends.
            if (weeks > 0 && now.Met && now.Progress.WeeksLeft > 0) unlocks.SawWhetherThePlayerChooses(true);
            if (weeks != 0)
            {
                weekStart = now;
                pickedUp = now.Placing;
            }
            played = now;
            beforePayout = null;
            firstGain = null;
            claimed = null;
        }

        // A dismiss changes the cards too.
        bool WasDealt(Moment now)
        {
            return now.WeeksSince(played) != 0 || now.Purse.Rerolls < played.Purse.Rerolls
                || (Json.Text(now.Offers) != Json.Text(played.Offers) && !(now.Purse.Dismisses < played.Purse.Dismisses));
        }

        bool OpenedPackOfRarities(Moment now)
        {
            return now.Phase == "pack" && now.Wares.Count > 0 && (before == null || !before.Wares.Exists(now.Wares[0].Is))
                && now.Wares.TrueForAll(ware => ware.Kind == WareKind.Blueprint || ware.Kind == WareKind.Heirloom);
        }

        // Call after AddTo.
        public List<Json> BuiltThisWeek(Moment now)
        {
            var built = new List<Json>();
            bool sameWeek = now.WeeksSince(weekStart) == 0;
            foreach (KeyValuePair<object, Json> building in now.Buildings)
            {
                bool isNew = sameWeek && !weekStart.Buildings.ContainsKey(building.Key);
                if (game.Guessed("builtThisWeek", game.Guess(building.Key, BuiltFlags) as bool?, isNew) ?? isNew) built.Add(building.Value);
            }
            return built;
        }
    }
}
