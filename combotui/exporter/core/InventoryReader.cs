using System.Collections;
using System.Collections.Generic;

namespace Combotui
{
    // What the player holds besides heirlooms: blueprints, consumables, slots and votes.
    sealed class InventoryReader
    {
        // Half of what a consumable is taken to cost.
        const int AssumedSellPrice = 2;

        readonly Mirror game;
        readonly ItemKinds kinds;

        public InventoryReader(Mirror game)
        {
            this.game = game;
            kinds = new ItemKinds(game);
        }

        // It also counts what it finds into the moment's holdings.
        public void AddTo(Json state, Moment now)
        {
            Dictionary<string, long> holdings = now.Holdings;
            object panel = game.Singleton("ConsumablesPanel");
            List<Json> blueprints = new List<Json>(), consumables = new List<Json>();
            foreach (object item in Mirror.Items(game.Call(panel, "GetCurrentConsumables")))
            {
                object tag = game.Get(item, "GameTag");
                if (!Mirror.IsTag(tag)) continue;
                bool blueprint = ItemKinds.IsBlueprint(game.Get(item, "ConsumableType"), tag);
                object charges = blueprint ? game.Guessed("blueprints.charges", Charges(item)) : null;
                Count(holdings, tag.ToString(), Mirror.Number(charges) ?? 1);
                if (blueprint) blueprints.Add(new Json { { "tag", tag }, { "charges", charges } });
                else consumables.Add(new Json { { "tag", tag }, { "amount", kinds.Amount(tag) }, { "sell", Sell(item, now) } });
            }
            var slots = game.Get(panel, "Slots") as ICollection;
            state.Add("blueprints", blueprints);
            state.Add("consumables", consumables);
            state.Add("consumableSlots", slots == null ? null : (object)slots.Count);
            state.Add("heirloomSlots", Mirror.Number(game.Get(game.Singleton("HeirloomsPanel"), "SlotCount")));
            state.Add("votes", Votes(now));
        }

        public static void Count(Dictionary<string, long> holdings, string name, long more)
        {
            holdings[name] = more + (holdings.ContainsKey(name) ? holdings[name] : 0);
        }

        object Sell(object item, Moment now)
        {
            object gold = game.Guessed("consumables.sell", HeirloomReader.SellValue(game, item));
            now.Assume("consumables.sell", gold == null);
            return gold ?? AssumedSellPrice;
        }

        // Single buildings, not whole cards. No source names the member, so a card's own is tried first.
        object Charges(object blueprint)
        {
            foreach (object owner in new[] { blueprint, game.Guess(blueprint, "Behaviour") })
            {
                object count = game.Guess(game.Guess(owner, "_placementCount", "BuildingPlacementCount"), "PlacementCount");
                if ((count = StateReader.Positive(count ?? game.Guess(owner, "PlacementCount", "Charges", "Uses", "Count"))) != null) return count;
            }
            return null;
        }

        // Null when unreadable: an empty council tells the engine that no vote is behind a building's Mult.
        Json Votes(Moment now)
        {
            object council = game.Singleton("CouncilFavour");
            if (council == null) return null;
            var cast = game.Get(council, "_councilVotes") as IDictionary;
            if (cast == null) return game.IsNull(council, "_councilVotes") ? new Json() : null;
            var votes = new Json();
            foreach (DictionaryEntry entry in cast)
            {
                if (!Mirror.IsTag(entry.Key) || !(Mirror.Number(entry.Value) > 0)) continue;
                votes.Add(entry.Key.ToString(), entry.Value);
                // As a ware, a vote is the same whether it is held or cast.
                Count(now.Holdings, "Favour" + entry.Key, Mirror.Number(entry.Value).Value);
                now.MayBribe |= now.Phase == "choosing" && entry.Key.ToString() == "Spymaster" && Mirror.Number(entry.Value) >= Bribes.VotesNeeded;
            }
            return votes;
        }
    }
}
