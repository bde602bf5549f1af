// The host's commands for items. Options are written name=value. A ware is NAME[:PRICE[:CATEGORY,CATEGORY]].
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Entities;
using Entities.ItemBehaviours;
using GameState;
using Interaction;
using UI;
using UI.Quests;
using UI.Shop;

static class ItemCommands
{
    static List<ShopItem> stock = new List<ShopItem>(), options = new List<ShopItem>();

    public static void Start()
    {
        ItemBehaviours.Instance = new ItemBehaviours();
        ItemHeirloomController.current = new ItemHeirloomController();
        HeirloomsPanel.current = new HeirloomsPanel { SlotCount = 6 };
        CouncilFavour.current = new CouncilFavour();
        PackSelectionPanel.current = new PackSelectionPanel();
        ShopPanel.current = new ShopPanel();
        CouncilQuestTextArea.current = new CouncilQuestTextArea();
        stock.Clear();
        options.Clear();
        UnityEngine.Object.everything.Clear();
        Shelve("Pontoon:1").prefab = true;
        Shelve("Hourglass:1").active = false;
    }

    public static string Obey(string[] words)
    {
        List<ItemHeirloom> held = ItemHeirloomController.current == null ? null : ItemHeirloomController.current.held;
        InteractionController hands = InteractionController.current;
        switch (words[0])
        {
            case "heirloom": held.Add(Adjust(new ItemHeirloom(Host.Tag(words[1])), words)); break;
            case "adjust": Adjust(held.First(item => item.Tag == Host.Tag(words[1])), words); break;
            case "sell": held.Remove(held.First(item => item.Tag == Host.Tag(words[1]))); break;
            case "jam": ItemHeirloomController.current.broken = true; break;
            case "catalogue": ItemBehaviours.Instance = words[1] == "off" ? null : new ItemBehaviours(); break;
            case "consumable":
                ConsumablesPanel.current.held = (ConsumablesPanel.current.held ?? new List<Consumable>())
                    .Concat(words.Skip(1).Select(Host.Tag).Select(tag => new Consumable { GameTag = tag, ConsumableType = KindOf(tag) })).ToList();
                break;
            case "use": ConsumablesPanel.current.held.Remove(ConsumablesPanel.current.held.First(item => item.GameTag == Host.Tag(words[1]))); break;
            case "vote": CouncilFavour.current.Cast(Named<CouncilCharacter>(words[1]), words.Length > 2 ? int.Parse(words[2]) : 1); break;
            case "slots":
                HeirloomsPanel.current.SlotCount = int.Parse(words[1]);
                ConsumablesPanel.current.Slots = new object[int.Parse(words[2])].ToList();
                break;
            case "paint":
                Building building = Host.At(words[1], words[2]);
                building.BuildingPaint.Apply(Host.Tag(words[3]), int.Parse(Option(words, "weeks") ?? "4"));
                if (Option(words, "seeks") != null) building.Values.TargetCategories = Categories(Option(words, "seeks")).ToList();
                break;
            case "shop":
                Clear(stock);
                stock.AddRange(words.Skip(1).Select(Shelve));
                hands.CurrentInteractionState = hands.Shopping;
                break;
            case "restock": stock.Add(Shelve(words[1])); break;
            case "price": OnSale(words[1]).PriceTag.Price = int.Parse(words[2]); break;
            case "sold": OnSale(words[1]).IsSold = true; break;
            case "pack":
                Clear(options);
                options.AddRange(words.Skip(1).Select(Shelve));
                PackSelectionPanel.current.Show(options.Select(item => item.parts.OfType<ShopSingle>().Single()).ToList());
                hands.CurrentInteractionState = new OpeningPack();
                break;
            case "close": // the pack if one is open, else the shop
                Clear(hands.CurrentInteractionState is OpeningPack ? options : stock);
                PackSelectionPanel.current.Show(null);
                hands.CurrentInteractionState = stock.Count > 0 ? hands.Shopping : new Idle();
                break;
            case "searches": return UnityEngine.Resources.searches.ToString();
            case "wait": break;
            default: throw new ArgumentException("no such command: " + words[0]);
        }
        return null;
    }

    static T Named<T>(string name) { return (T)Enum.Parse(typeof(T), name); }

    static GamePieceCategory[] Categories(string names) { return names.Split(',').Select(Named<GamePieceCategory>).ToArray(); }

    static string Option(string[] words, string name)
    {
        return words.Where(word => word.StartsWith(name + "=")).Select(word => word.Substring(name.Length + 1)).FirstOrDefault();
    }

    static ItemHeirloom Adjust(ItemHeirloom item, string[] words)
    {
        if (Option(words, "left") != null) item.GamePieceWithCount.Count = int.Parse(Option(words, "left"));
        if (Option(words, "sell") != null) item.worth = int.Parse(Option(words, "sell"));
        if (Option(words, "mult") != null) item.Values.upgrade = float.Parse(Option(words, "mult"), CultureInfo.InvariantCulture) - 1;
        if (Option(words, "rolls") != null) item.rolled = Categories(Option(words, "rolls"));
        return item;
    }

    static GameItemType KindOf(GameTag tag)
    {
        int number = (int)tag;
        return number < 500 ? GameItemType.Blueprint : number < 700 ? GameItemType.Heirloom
            : number < 800 ? GameItemType.BuildingUpgrade : number < 900 ? GameItemType.CouncilVote : GameItemType.Potion;
    }

    static ShopItem OnSale(string name) { return stock.First(item => item.Tag.ToString() == name || item._itemType.ToString() == name); }

    static ShopItem Shelve(string ware)
    {
        string[] parts = ware.Split(':');
        var item = new ShopItem { PriceTag = new Tag { Price = parts.Length > 1 ? int.Parse(parts[1]) : 5 } };
        UnityEngine.Object.everything.Add(item);
        if (Enum.IsDefined(typeof(GameItemType), parts[0]))
        {
            item._itemType = Named<GameItemType>(parts[0]);
            return item;
        }
        item.Tag = Host.Tag(parts[0]);
        var single = new ShopSingle(item.Tag) { ItemType = KindOf(item.Tag), parts = item.parts };
        item.parts.AddRange(new UnityEngine.MonoBehaviour[] { item, single });
        if (parts.Length > 2) item.parts.Add(new ItemHeirloom(item.Tag) { rolled = Categories(parts[2]) });
        return item;
    }

    static void Clear(List<ShopItem> shelf)
    {
        foreach (ShopItem item in shelf) item.destroyed = true;
        shelf.Clear();
    }
}
