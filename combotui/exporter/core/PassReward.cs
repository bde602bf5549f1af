using System;

namespace Combotui
{
    // What passing the shop by pays: as read, or else as it was last seen to.
    sealed class PassReward
    {
        // Memory holds numbers, so a kind is kept as its place here.
        static readonly string[] Kinds = { "Gold", "Rerolls", "Removes", "Dismiss", "SkipPack" };

        readonly Memory memory;
        Moment atDoor; // until the player has gone in, or has been paid

        public PassReward(Memory memory) { this.memory = memory; }

        // Null once it has been taken. Its type is unknown, and may be a quest reward's or a bare enum.
        public static Reward Read(Mirror game, bool atDoor)
        {
            object source = Source(game);
            if (source == null) return null;
            // Away from the door, only its being there counts.
            if (!atDoor) return new Reward();
            object type = source as Enum ?? game.Guess(source, "RewardType", "Type", "_rewardType", "_type");
            return Reward.Read(game, source, game.Guessed("passReward", type as Enum));
        }

        public static object Source(Mirror game) { return game.Guess(game.Guess(game.Singleton("ShopPanel", false), "Exterior"), "_currentSkipReward"); }

        public void AddTo(Json state, Moment now)
        {
            if (now.Phase == "door")
            {
                atDoor = now;
                state.Add("passReward", Describe(now));
            }
            else if (atDoor != null && (now.Phase == "shop" || (now.PassReward == null && Learn(now)) || !now.Interrupts)) atDoor = null;
        }

        // Returns whether anything has come.
        bool Learn(Moment now)
        {
            string[] risen = Array.FindAll(Reward.Counters, counter => now.Purse[counter] > atDoor.Purse[counter]);
            // Of two gains, one is something else's.
            string kind = now.Phase == "pack" ? "SkipPack" : risen.Length == 1 ? risen[0] : null;
            if (kind == null) return risen.Length > 0;
            memory.Keep("passReward", Array.IndexOf(Kinds, kind));
            long? gain = now.Purse[kind] - atDoor.Purse[kind];
            if (gain != null) memory.Keep("passReward." + kind, gain.Value);
            return true;
        }

        Json Describe(Moment now)
        {
            Reward reward = now.PassReward;
            bool unread = reward == null || reward.Kind == null;
            if (unread)
            {
                double? last = memory.Recall("passReward");
                if (!(last < Kinds.Length)) return null;
                reward = new Reward { Kind = Kinds[(int)last.Value] };
            }
            double? remembered = reward.Amount == null ? memory.Recall("passReward." + reward.Kind) : null;
            now.Assume("passReward", unread || remembered != null);
            return reward.Describe(remembered);
        }
    }
}
