// The host's commands for items. A ware is NAME[:PRICE[:CATEGORY,CATEGORY]].
using System;
using System.Collections.Generic;
using System.Linq;
using Entities;
using Entities.ItemBehaviours;
using GameState;
using Interaction;
using UI;
using UI.Shop;

static class ItemCommands
{
    static List<ShopItem> stock = new List<ShopItem>(), options = new List<ShopItem>();
    static bool shopping;

    public static void Start()
    {
        ItemBehaviours.Instance = new ItemBehaviours();
        ItemHeirloomController.current = new ItemHeirloomController();
        HeirloomsPanel.current = new HeirloomsPanel { SlotCount = 6 };
        CouncilFavour.current = new CouncilFavour();
        PackSelectionPanel.current = new PackSelectionPanel();
        ShopPanel.current = new ShopPanel();
        stock.Clear();
        options.Clear();
        shopping = false;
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
            case "vote": CouncilFavour.current.Cast(Host.Named<CouncilCharacter>(words[1]), words.Length > 2 ? int.Parse(words[2]) : 1); break;
            case "slots":
                HeirloomsPanel.current.SlotCount = int.Parse(words[1]);
                ConsumablesPanel.current.Slots = new object[int.Parse(words[2])].ToList();
                break;
            case "paint":
                Building building = Host.At(words[1], words[2]);
                building.BuildingPaint.Apply(Host.Tag(words[3]), int.Parse(Host.Option(words, "weeks") ?? "4"));
                if (Host.Option(words, "seeks") != null) building.Values.TargetCategories = Categories(Host.Option(words, "seeks")).ToList();
                break;
            case "door": // the wares are already there, behind it
            case "shop":
                Clear(stock);
                stock.AddRange(words.Skip(1).Select(Shelve));
                hands.CurrentInteractionState = hands.Shopping;
                shopping = true;
                ShopPanel.current.Exterior.IsShown = words[0] == "door";
                ShopPanel.current.Exterior.Offer(new SkipPrize());
                break;
            case "pass": ShopPanel.current.Exterior.Offer(null); break; // the door stays in view until it fades
            case "fade": ShopPanel.current.Exterior.IsShown = false; break;
            case "unstock": OnSale(words[1]).destroyed = true; break;
            case "pick":
                UnityEngine.Object.everything.RemoveAll(widget => widget is GamePieceChoice);
                UnityEngine.Object.everything.AddRange(words.Skip(1).Select(name => new GamePieceChoice(Host.Tag(name))));
                hands.CurrentInteractionState = new Picking();
                break;
            case "restock": stock.Add(Shelve(words[1])); break;
            case "price": OnSale(words[1]).PriceTag.Price = int.Parse(words[2]); break;
            case "sold": OnSale(words[1]).gone = true; break;
            case "pack":
                Clear(options);
                options.AddRange(words.Skip(1).Select(Shelve));
                PackSelectionPanel.current.Show(options.Select(item => item.parts.OfType<ShopSingle>().Single()).ToList());
                hands.CurrentInteractionState = new OpeningPack();
                break;
            case "close": // the pack if one is open, else the shop
                shopping &= hands.CurrentInteractionState is OpeningPack || hands.CurrentInteractionState is Picking;
                if (!shopping) Clear(stock);
                Clear(options);
                foreach (GamePieceChoice widget in UnityEngine.Object.everything.OfType<GamePieceChoice>()) widget.active = false;
                PackSelectionPanel.current.Show(null);
                hands.CurrentInteractionState = shopping ? hands.Shopping : new Idle();
                break;
            case "searches": return UnityEngine.Resources.searches.Count(type => type.Name == words[1]).ToString();
            case "wait": break;
            default: throw new ArgumentException("no such command: " + words[0]);
        }
        return null;
    }

    static GamePieceCategory[] Categories(string names) { return names.Split(',').Select(Host.Named<GamePieceCategory>).ToArray(); }

    static ItemHeirloom Adjust(ItemHeirloom item, string[] words)
    {
        if (Host.Option(words, "left") != null) item.GamePieceWithCount.Count = int.Parse(Host.Option(words, "left"));
        if (Host.Option(words, "sell") != null) item.worth = int.Parse(Host.Option(words, "sell"));
        if (Host.Option(words, "mult") != null) item.Values.upgrade = (float)Host.Real(Host.Option(words, "mult")) - 1;
        if (Host.Option(words, "rolls") != null) item.rolled = Categories(Host.Option(words, "rolls"));
        return item;
    }

    static GameItemType KindOf(GameTag tag)
    {
        int number = (int)tag;
        return number < 500 ? GameItemType.Blueprint : number < 700 ? GameItemType.Heirloom
            : number < 800 ? GameItemType.BuildingUpgrade : number < 900 ? GameItemType.CouncilVote : GameItemType.Potion;
    }

    static ShopItem OnSale(string name)
    {
        return stock.First(item => !item.gone && !item.destroyed && (item.Tag.ToString() == name || item._itemType.ToString() == name));
    }

    static ShopItem Shelve(string ware)
    {
        string[] parts = ware.Split(':');
        var item = new ShopItem { PriceTag = new Tag { Price = parts.Length > 1 ? int.Parse(parts[1]) : 5 } };
        UnityEngine.Object.everything.Add(item);
        if (Enum.IsDefined(typeof(GameItemType), parts[0]))
        {
            item._itemType = Host.Named<GameItemType>(parts[0]);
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
