using System;
using System.Collections.Generic;

namespace Combotui
{
    // The shop's stock, and the options of an open pack.
    sealed class ShopReader
    {
        // The game keeps no known list of the stock, and a search of the scene is slow.
        const int PollsPerSearch = 10;
        // No source names the flag. A sold item may simply be destroyed.
        static readonly string[] SoldFlags = { "IsSold", "Sold", "_isSold", "_sold", "_purchased" };

        readonly Mirror game;
        readonly ItemKinds kinds;
        readonly HeirloomReader heirlooms;
        List<object> stock;
        int pollsSinceSearch;

        public ShopReader(Mirror game)
        {
            this.game = game;
            kinds = new ItemKinds(game);
            heirlooms = new HeirloomReader(game);
        }

        // Gives "shop", "pack" or null, with what is on show. A pack opened in the shop comes first.
        public string Read(object interaction, object doing, out List<Json> wares)
        {
            List<object> options = Mirror.Items(game.List(game.Singleton("PackSelectionPanel"), "_options")).FindAll(OnShow);
            bool pack = options.Count > 0 || (doing != null && doing.GetType().Name == "OpeningPack");
            bool shop = !pack && doing != null && ReferenceEquals(doing, game.Get(interaction, "Shopping"));
            if (!shop) stock = null;
            wares = pack ? options.ConvertAll(single => Ware(Beside(single, "ShopItem"), single, 0))
                : shop ? Stock().ConvertAll(item => Ware(item, Beside(item, "ShopSingle"), Price(item))) : null;
            if (wares != null) wares.RemoveAll(ware => ware == null);
            return pack ? "pack" : shop ? "shop" : null;
        }

        List<object> Stock()
        {
            // When something has left the shelf, something else may have taken its place.
            if (stock == null || ++pollsSinceSearch >= PollsPerSearch || !stock.TrueForAll(OnShow))
            {
                pollsSinceSearch = 0;
                stock = Mirror.Items(Search(game.TypeNamed("ShopItem"))).FindAll(OnShow);
            }
            return stock;
        }

        object Search(Type type)
        {
            if (type == null) return null;
            // Sorted, or the same stock could read differently each time.
            object order = game.Guess(game.TypeNamed("UnityEngine.FindObjectsSortMode", false), "InstanceID");
            return order != null ? game.Call(game.TypeNamed("UnityEngine.Object"), "FindObjectsByType", type, order)
                : game.Call(game.TypeNamed("UnityEngine.Resources"), "FindObjectsOfTypeAll", type);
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

        object Price(object item) { return Mirror.Numeric(game.Get(game.Get(item, "PriceTag"), "Price")); }

        Json Ware(object item, object single, object price)
        {
            if (item != null && !OnShow(item)) return null;
            object kind = game.Get(single, "ItemType") ?? game.Guess(item, "ItemType", "GameItemType", "_itemType");
            object tag = game.Get(single, "_tag");
            if (!Mirror.IsTag(tag)) tag = game.Guess(game.Guess(single, "Data"), "GameTag");
            if (!Mirror.IsTag(tag)) tag = game.Get(item, "Tag");
            if (!Mirror.IsTag(tag))
            {
                string name = game.Guessed("shop.untagged", Mirror.IsTag(kind) ? kind.ToString() : null);
                return name != null && ItemKinds.IsCounterOrPack(name) ? new Json { { "tag", name }, { "price", price } } : null;
            }
            return new Json {
                { "tag", tag }, { "price", price }, { "blueprint", ItemKinds.IsBlueprint(kind, tag) ? (object)true : null },
                { "amount", kinds.Amount(tag) }, { "categories", Rolled(single ?? item, tag) },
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
