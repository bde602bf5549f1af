using System;
using System.Collections.Generic;

namespace Combotui
{
    // The shop's door and stock, and the options of an open pack or a pick.
    sealed class ShopReader
    {
        // No source names the flag. Without it, Purchases works out what is sold.
        static readonly string[] SoldFlags = { "IsSold", "Sold", "_isSold", "_sold", "_purchased" };
        // Nor the price of a refresh. The first follows the name of the quests' own.
        static readonly string[] RefreshPrices = { "_currentRerollCost", "_rerollCost", "RerollCost", "_currentRefreshCost", "_refreshCost", "RefreshCost" };

        readonly Mirror game;
        readonly ItemKinds kinds;
        readonly HeirloomReader heirlooms;
        readonly SceneSearch stock, picks;
        // The pick widgets of the last poll, and those that have turned out to be no pick.
        List<object> picking = new List<object>(), scenery = new List<object>();
        object lastDoing;
        bool passedBy;

        public ShopReader(Mirror game)
        {
            this.game = game;
            kinds = new ItemKinds(game);
            heirlooms = new HeirloomReader(game);
            stock = new SceneSearch(game, "ShopItem", OnShow);
            picks = new SceneSearch(game, "GamePieceChoice", OnShow);
        }

        // Gives the phase, or null if none of these is up, and adds what is on show. A pack opened in the shop comes first.
        public string Read(object interaction, object doing, List<object> offeredTags, List<Ware> wares)
        {
            if (!ReferenceEquals(doing, lastDoing)) picks.Forget();
            lastDoing = doing;
            List<object> options = Mirror.Items(game.List(game.Singleton("PackSelectionPanel"), "_options")).FindAll(OnShow);
            bool opening = options.Count > 0 || (doing != null && doing.GetType().Name == "OpeningPack");
            bool shopping = !opening && doing != null && ReferenceEquals(doing, game.Get(interaction, "Shopping"));
            object exterior = shopping ? game.Get(game.Singleton("ShopPanel"), "Exterior") : null;
            var outside = game.Get(exterior, "IsShown") as bool?;
            wares.AddRange(shopping && outside != true ? stock.Find().ConvertAll(OnSale)
                : options.ConvertAll(single => Ware(Beside(single, "ShopItem"), single, 0)));
            wares.RemoveAll(ware => ware == null);
            // Bare shelves may be stocked at any moment.
            if (!shopping || wares.Count == 0) stock.Forget();
            passedBy &= shopping;
            List<Ware> picked = options.Count > 0 ? null : Picks(offeredTags, wares);
            string phase = opening || picked != null ? "pack" : shopping ? ShopPhase(exterior, outside, wares.Count > 0) : null;
            if (picked != null) wares.Clear();
            if (picked != null) wares.AddRange(picked);
            return phase;
        }

        public double? RefreshPrice()
        {
            double? price = Mirror.Real(game.Guess(game.Singleton("ShopPanel"), RefreshPrices));
            return game.Guessed("shop.redrawPrice", price >= 0 ? price : null);
        }

        // A pick would have kept the player from the cards.
        public void CardPickedUp() { scenery = picking; }

        // The game is already Shopping at the door, where leaving is final.
        string ShopPhase(object exterior, bool? outside, bool stocked)
        {
            if (!(outside ?? !stocked)) return passedBy && !stocked ? "menu" : "shop";
            // The door stays in view for a while after its reward has been taken.
            passedBy = exterior != null && game.IsNull(exterior, "_currentSkipReward");
            return passedBy ? "menu" : "door";
        }

        // Null for none. No source says where these are used, so any that only show the cards or the stock are no pick.
        List<Ware> Picks(List<object> offeredTags, List<Ware> stocked)
        {
            var found = new List<Ware>();
            bool anyOther = false;
            foreach (object widget in picking = picks.Find())
            {
                object tag = game.Get(widget, "_type");
                if (!Mirror.IsTag(tag) || scenery.Contains(widget)) continue;
                found.Add(Tagged(widget, tag, null, 0));
                anyOther |= !offeredTags.Contains(tag) && !stocked.Exists(ware => ware.Name == tag.ToString());
            }
            return anyOther ? found : null;
        }

        Ware OnSale(object item)
        {
            Ware ware = Ware(item, Beside(item, "ShopSingle"), Mirror.Numeric(game.Get(game.Get(item, "PriceTag"), "Price")));
            if (ware != null) ware.HasSoldFlag = game.Guessed("shop.sold", game.Guess(item, SoldFlags) as bool?) != null;
            return ware;
        }

        // A prefab is in no scene, so it is never active.
        bool OnShow(object ware)
        {
            return Mirror.Alive(ware) != null && !false.Equals(game.Get(ware, "isActiveAndEnabled")) && !true.Equals(game.Guess(ware, SoldFlags));
        }

        object Beside(object component, string typeName)
        {
            Type type = game.TypeNamed(typeName);
            return type == null ? null : game.Call(component, "GetComponent", type);
        }

        Ware Ware(object item, object single, object price)
        {
            if (item != null && !OnShow(item)) return null;
            object kind = game.Get(single, "ItemType") ?? game.Guess(item, "ItemType", "GameItemType", "_itemType");
            object tag = game.Get(single, "_tag");
            if (!Mirror.IsTag(tag)) tag = game.Guess(game.Guess(single, "Data"), "GameTag");
            if (!Mirror.IsTag(tag)) tag = game.Get(item, "Tag");
            if (Mirror.IsTag(tag)) return Tagged(single ?? item, tag, kind, price);
            string name = game.Guessed("shop.untagged", Mirror.IsTag(kind) ? kind.ToString() : null);
            bool counter = name == "Reroll" || name == "Remove" || name == "Dismiss";
            if (!counter && (name == null || !name.Contains("Pack"))) return null;
            return new Ware {
                Widget = item ?? single, Name = name, Price = Mirror.Real(price) ?? 0, Kind = counter ? WareKind.Counter : WareKind.Pack,
                Json = new Json { { "tag", name }, { "price", price } },
            };
        }

        Ware Tagged(object widget, object tag, object kind, object price)
        {
            bool blueprint = ItemKinds.IsBlueprint(kind, tag);
            return new Ware {
                Widget = widget, Name = tag.ToString(), Price = Mirror.Real(price) ?? 0,
                Kind = blueprint ? WareKind.Blueprint : ItemKinds.IsConsumable(tag) ? WareKind.Consumable : WareKind.Heirloom,
                Json = new Json {
                    { "tag", tag }, { "price", price }, { "blueprint", blueprint ? (object)true : null },
                    { "amount", kinds.Amount(tag) }, { "categories", Rolled(widget, tag) },
                },
            };
        }

        // No source says where an heirloom on sale keeps what it has rolled.
        List<object> Rolled(object ware, object tag)
        {
            if (!HeirloomReader.RollsCategories(tag)) return null;
            Type type = game.TypeNamed("ItemHeirloom");
            object piece = type == null ? null : game.Call(ware, "GetComponentInChildren", type);
            return game.Guessed("shop.categories", piece == null ? null : heirlooms.Rolled(piece, tag));
        }
    }
}
