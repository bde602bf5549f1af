// The stand-in's heirlooms, paint, council, quests and shop. Members marked "guessed" have the name that the exporter hopes
// for; no source gives them. The sizes of upgrades and paints are made up.
using System;
using System.Collections.Generic;
using System.Linq;
using Entities;
using Entities.ItemBehaviours;
using Library;

public enum CouncilCharacter
{
    None, Admiral, Druid, Farmer, Merchant, Ranger, Wizard, Tycoon, Artist, Politician, Witch, Fool, Sensei, Antiquarian, Inventor, Spymaster,
}

public static class Trap
{
    // Anything on stderr fails the test.
    public static bool Sprung(string name)
    {
        Console.Error.WriteLine("the exporter called " + name);
        return true;
    }
}

namespace Entities
{
    public class ItemHeirloom : GamePiece
    {
        public GamePieceCategory[] rolled = { GamePieceCategory.RandomCategory1, GamePieceCategory.RandomCategory2 };
        public int worth;
        public new _ItemBehaviour Behaviour { get { return ItemBehaviours.ItemBehaviours.all[Tag]; } }
        public float Multiplier { get { return 1 + Values.upgrade; } }
        public int SellValue { get { return worth; } } // guessed

        public ItemHeirloom(GameTag tag)
        {
            Tag = tag;
            Values = new GamePieceLocalValues();
            worth = Behaviour.Price() / 2;
            GamePieceWithCount = new GamePieceWithCount { Count = Math.Max(0, Behaviour.BaseCooldown()) };
        }
    }

    public class BuildingPaint
    {
        GameTag _paintTag;
        int _weeksRemaining; // guessed

        public void Apply(GameTag tag, int weeks)
        {
            _paintTag = tag;
            _weeksRemaining = weeks;
        }
    }

    public class ConsumableBehaviour
    {
        public static readonly Dictionary<GameTag, float> sizes = new Dictionary<GameTag, float> {
            { GameTag.BsStatModMult, 0.3f }, { GameTag.BsStatModRange, 1 }, { GameTag.BsStatModActivationCount, 1 }, { GameTag.BsNegCooldown, 1 },
            { GameTag.BsStatModCooldown, -1 }, { GameTag.BsNegRange, -1 }, { GameTag.BsNegMult, -0.5f }, { GameTag.BsWhitePaint, 40 },
            { GameTag.BsGoldPaint, 0 },
        };
        public static readonly Dictionary<GameTag, int> weeks = new Dictionary<GameTag, int> { { GameTag.BsNegBlackPaint, 6 } };

        public static float GetBuildingSupplyParam(GameTag tag) { return sizes[tag]; } // it throws for the other paints
        public static int GetPaintCooldownParam(GameTag tag) { return weeks.ContainsKey(tag) ? weeks[tag] : 4; }
    }
}

namespace Entities.ItemBehaviours
{
    public class _ItemBehaviour : _GamePieceBehaviour
    {
        int _buyPrice, _moneyCountParam, _rerollsCountParam, _removesCountParam, _enchantParam, _rangeModificationParam, _cooldownModificationParam;
        int rolls;

        public _ItemBehaviour(int price, int cooldown = -1, float mult = 0, int score = 0, int count = 0, float chance = 1, int money = 0,
            int rerolls = 0, int removes = 0, int enchant = 0, int range = 0, int sooner = 0, int rolls = 0)
        {
            Define(0, cooldown, mult, GamePieceCategory.None);
            DefineFiring(score, count, chance);
            _buyPrice = price;
            _moneyCountParam = money;
            _rerollsCountParam = rerolls;
            _removesCountParam = removes;
            _enchantParam = enchant;
            _rangeModificationParam = range;
            _cooldownModificationParam = sooner;
            this.rolls = rolls;
        }

        public int Price() { return _buyPrice == 77 ? 0 : _buyPrice; }
        public GamePieceCategory GetTargetCategoryByNumber(GamePiece piece, int number) { return GetTargetCategories(piece)[number - 1]; }
        public GamePieceCategory[] GetTargetCategories(GamePiece piece)
        {
            return rolls == 0 ? new[] { GamePieceCategory.Frontier } : ((ItemHeirloom)piece).rolled.Take(rolls).ToArray();
        }
    }

    public class ItemBehaviours
    {
        public static ItemBehaviours Instance { get; set; }
        public Dictionary<GameTag, _ItemBehaviour> ItemBehavioursDict { get { return all; } }

        public static readonly Dictionary<GameTag, _ItemBehaviour> all = new Dictionary<GameTag, _ItemBehaviour> {
            { GameTag.Plow, new _ItemBehaviour(5, cooldown: 5) },
            { GameTag.HousingMandate, new _ItemBehaviour(77) }, // 77 is the game's "unset"
            { GameTag.GemEmerald, new _ItemBehaviour(5, score: 50) },
            { GameTag.PocketWatch, new _ItemBehaviour(12, sooner: 1) },
            { GameTag.LookingGlass, new _ItemBehaviour(6, range: 1) },
            { GameTag.GoldenHorseshoe, new _ItemBehaviour(5, money: 4) },
            { GameTag.CoinBag, new _ItemBehaviour(4, money: 1) },
            { GameTag.BookFrontier, new _ItemBehaviour(5, mult: 0.5f) },
            { GameTag.Pontoon, new _ItemBehaviour(4) },
            { GameTag.Hourglass, new _ItemBehaviour(6, score: 1) },
            { GameTag.SlotMachine, new _ItemBehaviour(5, rerolls: 2, removes: 1) },
            { GameTag.WeightedScale, new _ItemBehaviour(77) },
            { GameTag.CheckeredFlag, new _ItemBehaviour(5, mult: 1) },
            { GameTag.Disguise, new _ItemBehaviour(5, rolls: 2) },
            { GameTag.PiggyBank, new _ItemBehaviour(7, cooldown: 10, money: 10, count: 3, mult: 0.3f, rolls: 1) },
            { GameTag.Mace, new _ItemBehaviour(6, count: 3, rolls: 1) },
            { GameTag.Alembic, new _ItemBehaviour(7, mult: 0.5f, rolls: 1) },
            { GameTag.Clover, new _ItemBehaviour(5) },
            { GameTag.PhilosophersStone, new _ItemBehaviour(16, cooldown: 15, money: 15, enchant: 1) },
            { GameTag.RabbitsFoot, new _ItemBehaviour(7, chance: 0.25f, mult: 0.1f, money: 10, rolls: 1) },
        };
    }
}

public class ItemHeirloomController : MonoSingleton<ItemHeirloomController>
{
    public List<ItemHeirloom> held = new List<ItemHeirloom> { new ItemHeirloom(GameTag.Clover) };
    public bool broken;

    public IEnumerable<ItemHeirloom> ItemsIncludingExtraHeirloomPanels
    {
        get
        {
            if (broken) throw new InvalidOperationException("only once it is walked");
            foreach (ItemHeirloom item in held) yield return item;
        }
    }

    public static int Copies(GameTag tag) { return current.held.Count(item => item.Tag == tag); }
}

public class CouncilFavour : MonoSingleton<CouncilFavour>
{
    Dictionary<CouncilCharacter, int> _councilVotes;
    public int bribe = 30;
#if GUESSED
    public int BribeCost { get { return bribe; } }
#endif

    public void Cast(CouncilCharacter councillor, int votes)
    {
        _councilVotes = _councilVotes ?? new Dictionary<CouncilCharacter, int>();
        _councilVotes[councillor] = votes + (_councilVotes.ContainsKey(councillor) ? _councilVotes[councillor] : 0);
    }
}

namespace UI
{
    public class HeirloomsPanel : MonoSingleton<HeirloomsPanel>
    {
        public int SlotCount { get; set; }
        public bool HasSpace(GameTag tag) { return Trap.Sprung("HasSpace"); }
    }

    public class PackSelectionPanel : MonoSingleton<PackSelectionPanel>
    {
        List<Shop.ShopSingle> _options;
        public void Show(List<Shop.ShopSingle> options) { _options = options; }
    }

    public class GamePieceChoice : UnityEngine.MonoBehaviour
    {
        GameTag _type;
        public GamePieceChoice(GameTag tag) { _type = tag; }
    }

    public class ShopPanel : MonoSingleton<ShopPanel>
    {
        public Shop.ShopExterior Exterior = new Shop.ShopExterior();
        public int refresh = 5;
#if GUESSED
        public int RefreshCost { get { return refresh; } }
#endif
    }

    public class StartOfMilestonePack : UnityEngine.MonoBehaviour
    {
        public GameItemType _packType; // guessed
        public void Open() { Trap.Sprung("Open"); }
    }
}

namespace UI.Shop
{
    public class Tag { public int Price { get; set; } }

    public class ShopItem : UnityEngine.MonoBehaviour
    {
        public GameTag Tag { get; set; }
        public Tag PriceTag { get; set; }
        public GameItemType _itemType; // guessed
        public bool gone; // a ware that has been bought stays on its shelf
#if GUESSED
        public bool IsSold { get { return gone; } }
#endif
        public bool CanPurchase() { return Trap.Sprung("CanPurchase"); }
    }

    public class ShopSingle : UnityEngine.MonoBehaviour
    {
        GameTag _tag;
        public GameItemType ItemType { get; set; }
        public ShopSingle(GameTag tag) { _tag = tag; }
    }

    public class SkipPrize
    {
        public global::Quests.Prize prize = global::Quests.Prize.Gold;
        public int size = 3;
#if GUESSED
        public global::Quests.Prize RewardType { get { return prize; } }
        public int RewardAmount { get { return size; } }
#endif
    }

    public class ShopExterior
    {
        object _currentSkipReward = new SkipPrize();
        public bool IsShown { get; set; }
        public void Offer(SkipPrize prize) { _currentSkipReward = prize; }
    }
}

namespace Quests
{
    public enum CouncilQuestType
    {
        CreateBuildings, EarnPointsOfCategory, BuildBlueprints, TransformBuildings, IncreaseBuildingMult, EarnGold, UseSpells, UseBuildingSupplies,
        DismissBuildings, RemoveBuildings, FinishEarly, GainRerolls, // the last name is made up
    }

    // No source names these three types, or the kinds of prize.
    public enum Prize
    {
        Gold, GoldLarge, Rerolls, Removes, Dismisses, FavourSingle, BlueprintRare, HeirloomCommon, SmallHeirloomPack, FavourPack, SkipPack,
        RandomLegendaryHeirloom, Fireworks,
    }

    public class QuestPrize
    {
        public Prize RewardType { get; set; }
        public GameTag RewardTag { get; set; }
        public bool RewardClaimed { get; set; }
        public int size;
#if GUESSED
        public int RewardAmount { get { return size; } }
#endif
        public bool ProcessReward() { return Trap.Sprung("ProcessReward"); }
    }

    public class CouncilQuest
    {
        public CouncilQuestType Type { get; set; }
        public GamePieceCategory TargetCategory { get; set; }
        public bool Completed { get; set; }
        public QuestPrize QuestReward { get; set; }
        public int needed, done;
#if GUESSED
        public int TargetAmount { get { return needed; } }
        public int Progress { get { return done; } }
#endif
    }

    public class CouncilQuestController : MonoSingleton<CouncilQuestController>
    {
        public CouncilQuest CurrentQuest() { return UI.Quests.CouncilQuestTextArea.current._currentQuests.FirstOrDefault(); }
    }
}

namespace UI.Quests
{
    public class CouncilQuestTextArea : MonoSingleton<CouncilQuestTextArea>
    {
        public List<global::Quests.CouncilQuest> _currentQuests = new List<global::Quests.CouncilQuest>();
    }

    public class CouncilQuestOptionButton : UnityEngine.MonoBehaviour { public global::Quests.CouncilQuest Quest { get; set; } }

    public class QuestSelectionPanel : MonoSingleton<QuestSelectionPanel>
    {
        int _currentRerollCost;
        public void Charge(int gold) { _currentRerollCost = gold; }
        public void PressRerollButton() { Trap.Sprung("PressRerollButton"); }
    }
}

namespace UI.StartingSelectScreen
{
    public class CategoryBanner : UnityEngine.MonoBehaviour
    {
        public GamePieceCategory emblem;
        public bool barred;
#if GUESSED
        public GamePieceCategory Category { get { return emblem; } }
        public bool IsLocked { get { return barred; } }
#endif
    }
}
