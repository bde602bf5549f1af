using System;

namespace Combotui
{
    // What a quest, or passing the shop by, pays.
    sealed class Reward
    {
        public static readonly string[] Counters = { "Gold", "Rerolls", "Removes", "Dismiss" };
        // No source lists the game's twenty types, so each is known by a word in its name. The first that fits counts.
        static readonly string[,] Kinds = {
            { "Legend", "RandomLegend" }, { "SkipPack", "SkipPack" }, { "Pack", "Pack" }, { "Favour", "FavourSingle" }, { "Vote", "FavourSingle" },
            { "Blueprint", "Blueprint" }, { "Heirloom", "Heirloom" }, { "Gold", "Gold" }, { "Money", "Gold" }, { "Reroll", "Rerolls" },
            { "Remove", "Removes" }, { "Dismiss", "Dismiss" },
        };
        // No source names the member.
        static readonly string[] Amounts = { "RewardAmount", "Amount", "_rewardAmount", "_amount", "RewardCount", "Count" };

        public string Type, Kind; // the game's name and ours; null when unreadable
        public object Tag;
        public double? Amount;

        public bool IsCounter { get { return Array.IndexOf(Counters, Kind) >= 0; } }

        public bool IsPack { get { return Kind == "Pack" || Kind == "SkipPack"; } }

        public static Reward Read(Mirror game, object source, object type)
        {
            if (!(type is Enum)) return new Reward();
            var reward = new Reward { Type = type.ToString(), Kind = KindOf(type.ToString()) };
            object tag = game.Guess(source, "RewardTag");
            if (Mirror.IsTag(tag)) reward.Tag = tag;
            else if (reward.IsPack && game.Guess(game.TypeNamed("GameItemType", false), reward.Type) != null) reward.Tag = reward.Type;
            double? amount = reward.IsCounter ? Mirror.Real(game.Guess(source, Amounts)) : null;
            reward.Amount = game.Guessed("reward.amount", amount > 0 ? amount : null, reward.IsCounter);
            return reward;
        }

        static string KindOf(string type)
        {
            for (int i = 0; i < Kinds.GetLength(0); i++)
                if (type.Contains(Kinds[i, 0])) return Kinds[i, 1];
            return type;
        }

        // `remembered` stands in for an amount that cannot be read.
        public Json Describe(double? remembered = null)
        {
            return Kind == null ? null : new Json { { "kind", Kind }, { "tag", Tag }, { "amount", Amount ?? remembered } };
        }
    }
}
