namespace Combotui
{
    // One run's quests in state.json, and what their rewards are seen to pay.
    sealed class Quests
    {
        // A reward may arrive a little after its claim.
        const int PollsForAReward = 20;

        readonly Memory memory;
        readonly Redraws redraws;
        // From the last poll.
        Quest unclaimed;
        Purse lastPurse;
        // The reward that has been claimed and has yet to arrive.
        Reward due;
        int pollsLeft;
        // The game may keep a quest past the milestone that it was for.
        object held;
        Stage heldIn;

        public Quests(Memory memory)
        {
            this.memory = memory;
            redraws = new Redraws(memory, "quest", 0);
        }

        // Whether a pack that opens now is a quest's reward.
        public bool OwesPack { get; private set; }

        // Call on every poll, since a claim at the milestone's end is in no moment. Gives what a claim has just paid, or null.
        public Reward Watch(Moment now, bool summary)
        {
            Purse before = lastPurse;
            lastPurse = now.Purse;
            // The quest may go as it is claimed.
            if (unclaimed != null && (now.Quest == null ? unclaimed.Completed : now.Quest.Claimed))
            {
                due = unclaimed.Reward;
                pollsLeft = PollsForAReward;
                OwesPack = due.IsPack;
            }
            // What comes from here on is the payout: the reward was waived.
            else if (summary || --pollsLeft < 0) due = null;
            unclaimed = now.Quest == null || now.Quest.Claimed ? null : now.Quest;
            long? gain = due == null ? null : now.Purse[due.Kind] - before[due.Kind];
            if (!(gain > 0)) return null;
            memory.Keep("questReward." + due.Type, gain.Value);
            var paid = new Reward { Kind = due.Kind, Amount = gain };
            due = null;
            return paid;
        }

        public void AddTo(Json state, Moment before, Moment now)
        {
            if (!now.Interrupts || (now.Phase == "menu" && before != null && before.Phase == "pack")) OwesPack = false;
            redraws.Watch(before, now, now.Quests.ConvertAll(quest => (object)quest.Describe().ToString()));
            if (now.Phase == "quest")
            {
                state.Add("quests", now.Quests.ConvertAll(quest => Describe(quest, now)));
                redraws.AddTo(state, now);
                held = null;
            }
            else if (IsForThisMilestone(now))
            {
                state.Add("quest", Describe(now.Quest, now));
                now.Assume("quest.amount", now.Quest.AmountIsMadeUp);
            }
        }

        bool IsForThisMilestone(Moment now)
        {
            if (now.Quest == null) return false;
            // A quest is chosen after the shop, so one that is first seen before then is the last milestone's.
            if (!ReferenceEquals(now.Quest.Source, held)) heldIn = now.Phase == "packs" || now.Phase == "door" || now.Phase == "shop" ? null : now.Stage;
            held = now.Quest.Source;
            return now.Stage.Is(heldIn);
        }

        Json Describe(Quest quest, Moment now)
        {
            double? remembered = quest.Reward.Amount == null ? memory.Recall("questReward." + quest.Reward.Type) : null;
            now.Assume("reward.amount", remembered != null);
            return quest.Describe(remembered);
        }
    }
}
