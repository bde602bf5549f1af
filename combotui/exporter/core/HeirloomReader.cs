using System;
using System.Collections;
using System.Collections.Generic;

namespace Combotui
{
    // The heirlooms held, gems and tomes included.
    sealed class HeirloomReader
    {
        const int ReliquaryPointsPerGold = 30;
        // How many categories each copy rolls.
        static readonly Dictionary<string, int> Rolls = new Dictionary<string, int> {
            { "Disguise", 2 }, { "Mace", 1 }, { "PiggyBank", 1 }, { "Alembic", 1 }, { "RabbitsFoot", 1 },
        };

        readonly Mirror game;

        public HeirloomReader(Mirror game) { this.game = game; }

        // Null when unreadable, which is not the same as holding none.
        List<object> Held { get { return game.List(game.Singleton("ItemHeirloomController"), "ItemsIncludingExtraHeirloomPanels"); } }

        public List<object> Tags { get { return Mirror.Items((Held ?? new List<object>()).ConvertAll(item => game.Get(item, "Tag"))); } }

        // What the copies held of one heirloom pay each time.
        public long Gold(string name)
        {
            long gold = 0;
            foreach (object item in Mirror.Items(Held))
                if (Convert.ToString(game.Get(item, "Tag")) == name) gold += Mirror.Number(game.Get(game.Get(item, "Behaviour"), "_moneyCountParam")) ?? 0;
            return gold;
        }

        public List<Json> Read()
        {
            List<object> held = Held;
            if (held == null) return null;
            var heirlooms = new List<Json>();
            foreach (object item in held)
            {
                object tag = game.Get(item, "Tag");
                if (!Mirror.IsTag(tag)) continue;
                heirlooms.Add(new Json {
                    { "tag", tag }, { "left", Left(item, tag) }, { "categories", Rolled(item, tag) }, { "sell", Sell(item) },
                    { "multiplier", game.Guessed("heirlooms.multiplier", Mirror.Numeric(game.Guess(item, "Multiplier"))) },
                });
            }
            return heirlooms;
        }

        object Left(object item, object tag)
        {
            if (tag.ToString() == "CheckeredFlag")
            {
                var spent = game.Get(game.Singleton("GameController"), "FirstBuildingBuilt") as bool?;
                return spent == null ? null : (object)(spent.Value ? 0 : 1);
            }
            // One that counts nothing may still carry a counter, and its 0 would read as used up.
            if (Mirror.Number(game.Get(game.Get(item, "Behaviour"), "_cooldownParam")) <= 0) return null;
            long? count = Mirror.Number(game.Guess(game.Guess(item, "GamePieceWithCount"), "Count"));
            return game.Guessed("heirlooms.left", count < 0 ? 0 : count);
        }

        object Sell(object item) { return game.Guessed("heirlooms.sell", SellValue(game, item)); }

        public static object SellValue(Mirror game, object item)
        {
            object gold = Mirror.Numeric(game.Guess(item, "SellValue", "SellPrice") ?? game.Guess(game.Guess(item, "Values"), "SellValue"));
            return Mirror.Real(gold) >= 0 ? gold : null;
        }

        public static bool RollsCategories(object tag) { return Rolls.ContainsKey(tag.ToString()); }

        // All of them or none, because a place in the list has a meaning.
        public List<object> Rolled(object item, object tag)
        {
            int count;
            if (!Rolls.TryGetValue(tag.ToString(), out count)) return null;
            object behaviour = game.Get(item, "Behaviour");
            var rolled = new List<object>();
            for (int n = 1; n <= count; n++) rolled.Add(game.Call(behaviour, "GetTargetCategoryByNumber", item, n));
            if (!rolled.TrueForAll(IsRolled)) rolled = Mirror.Items(game.Call(behaviour, "GetTargetCategories", item));
            return game.Guessed("heirlooms.categories", rolled.Count == count && rolled.TrueForAll(IsRolled) ? rolled : null, !rolled.Exists(IsUnrolled));
        }

        static bool IsRolled(object category) { return Mirror.IsTag(category) && !IsUnrolled(category); }

        static bool IsUnrolled(object category) { return Convert.ToString(category).StartsWith("RandomCategory", StringComparison.Ordinal); }

        // What they would sell for together. It looks through the buildings, so it is not for every poll.
        public double? Value(IList buildings)
        {
            List<object> held = Held;
            if (held != null && held.Count == 0) return 0;
            double? total = held == null ? null : (double?)0;
            foreach (object item in Mirror.Items(held)) total += Mirror.Real(Sell(item));
            return game.Guessed("heirloomValue", ByReliquary(buildings) ?? total);
        }

        double? ByReliquary(IList buildings)
        {
            Type tags = game.TypeNamed("GameTag");
            var behaviours = game.Get(game.Singleton("BuildingBehaviours"), "BuildingBehaviourDict") as IDictionary;
            object tag = game.Guess(tags, "Reliquary");
            if (tag == null || behaviours == null || !behaviours.Contains(tag)) return null;
            object placed = Mirror.Items(buildings).Find(building => tag.Equals(game.Get(building, "Tag")));
            double? gold = Mirror.Real(game.Attempt(behaviours[tag], "GetScoreParam", placed)) / ReliquaryPointsPerGold;
            // 1 is more likely the bare rate than a total, and 0 a parameter that is not used.
            return gold > 1 && gold % 1 == 0 ? gold : null;
        }
    }
}
