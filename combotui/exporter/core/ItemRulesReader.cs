using System;
using System.Collections;
using System.Collections.Generic;

namespace Combotui
{
    // The `items` of rules.json.
    sealed class ItemRulesReader
    {
        const int UnsetPrice = 77;
        // Ours, and the behaviour's field. Fields hold base values; the getters add what other heirlooms do.
        static readonly string[,] Numbers = {
            { "selfScore", "_baseScoreParam" }, { "multParam", "_multParam" }, { "activationChance", "_activationChance" },
            { "activationCount", "_activationCount" }, { "money", "_moneyCountParam" }, { "rerolls", "_rerollsCountParam" },
            { "removes", "_removesCountParam" }, { "enchant", "_enchantParam" },
            { "rangeChange", "_rangeModificationParam" }, { "cooldownChange", "_cooldownModificationParam" },
        };

        readonly Mirror game;
        readonly ItemKinds kinds;

        public ItemRulesReader(Mirror game)
        {
            this.game = game;
            kinds = new ItemKinds(game);
        }

        IDictionary Behaviours { get { return game.Get(game.Singleton("ItemBehaviours"), "ItemBehavioursDict") as IDictionary; } }

        // The game may fill them in later than the buildings'.
        public int Known
        {
            get
            {
                IDictionary behaviours = Behaviours;
                return behaviours == null ? 0 : behaviours.Count;
            }
        }

        object BehaviourOf(object tag)
        {
            IDictionary behaviours = Behaviours;
            return behaviours != null && behaviours.Contains(tag) ? behaviours[tag] : null;
        }

        public List<object> Tags()
        {
            Type type = game.TypeNamed("GameTag");
            var seen = new HashSet<object>(); // two names may share a number
            // A consumable may have no behaviour.
            return Mirror.Items(type != null && type.IsEnum ? Enum.GetValues(type) : null)
                .FindAll(tag => Mirror.IsTag(tag) && (BehaviourOf(tag) != null || ItemKinds.IsConsumable(tag)) && seen.Add(tag));
        }

        public Json Item(object tag, string display)
        {
            object behaviour = BehaviourOf(tag);
            var item = new Json { { "tag", tag }, { "name", tag.ToString() }, { "display", display } };
            for (int i = 0; i < Numbers.GetLength(0); i++)
            {
                object number = Mirror.Numeric(game.Get(behaviour, Numbers[i, 1]));
                if (Mirror.Real(number) != 0) item.Add(Numbers[i, 0], number);
            }
            object price = StateReader.Positive(game.Get(behaviour, "_buyPrice"));
            item.Add("cooldown", StateReader.Positive(kinds.PaintWeeks(tag)) ?? StateReader.Positive(game.Get(behaviour, "_cooldownParam")));
            item.Add("price", Mirror.Number(price) == UnsetPrice ? null : price);
            item.Add("amount", kinds.Amount(tag));
            return item;
        }
    }
}
