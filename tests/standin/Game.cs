// A stand-in for Assembly-CSharp: the type and member names that public mods use, with their documented traps.
// Some methods have optional parameters, as the game's do: a mod's source does not show which.
// The scoring is our own small imitation. Built with -define:RENAMED, it is the game after an update.
using System;
using System.Collections.Generic;
using System.Linq;
using Entities;
using Entities.BuildingBehaviours;
using Environment;
using Library;

public enum TileType { None, Ocean = 7, Grass = 9 }
public enum CitySize { None, Start, Dwelling, Hamlet, Village, CapitalCity, Metropolis }
public enum TriggerType { OnActivate = 1, OnBuild = 2, OnEndOfTurn = 3 }
public enum GameItemType { None, Blueprint, Heirloom, BuildingUpgrade, CouncilVote, Potion, Remove = 7, Reroll, Dismiss, SmallHeirloomPack = 20 }
public enum ScorePreviewMode { None, InRange }
public enum Rarity { None, Common }

namespace Library
{
    public class MonoSingleton<T> : UnityEngine.MonoBehaviour where T : class
    {
        public static T current;
        public static bool HasInstance { get { return current != null; } }
        public static T Instance
        {
            get
            {
                if (current == null) Console.Error.WriteLine("Unity error: no " + typeof(T).Name);
                return current;
            }
        }
    }
}

namespace Entities
{
    public enum GameTag
    {
        None, Trees = 1, Barn = 106, HuntingLodge = 109, AppleOrchard = 117, AppleOrchardEmpty = 118, Wall = 170,
        Reliquary = 244, Obelisk = 265, Observatory = 300,
        Plow = 500, HousingMandate = 508, GemEmerald = 512, PocketWatch = 528, LookingGlass = 529, BookFrontier = 541, Pontoon = 544,
        Hourglass = 546, SlotMachine = 549, WeightedScale = 551, CheckeredFlag = 567, Disguise = 575, PiggyBank = 576, Mace = 577,
        Alembic = 598, Clover = 621, PhilosophersStone = 629, RabbitsFoot = 636,
        BsStatModRange = 702, BsStatModMult = 703, BsStatModCooldown = 704, BsRainbowPaint = 705, BsRedPaint = 708, BsGoldPaint = 709,
        BsWhitePaint = 712, BsSpectralPaint = 713, BsStatModActivationCount = 714, BsNegBlackPaint = 716, BsNegRange = 717,
        BsNegCooldown = 718, BsNegMult = 719, FavourFarmer = 804, FavourRanger = 806, SpellTrigger = 900, SpellMoveBuilding = 906,
    }

    public enum GamePieceCategory { None, Frontier = 13, Nature = 20, Husbandry = 25, Wild = 99, RandomCategory1, RandomCategory2 }

    public struct TargetCategory
    {
        public int TargetNumber, Score;
        public GamePieceCategory GamePieceCategory;
    }

    public class GamePieceLocalValues
    {
        public float upgrade;
        public int reach;
        public List<GamePieceCategory> TargetCategories { get; set; }
    }

    public class GamePieceWithCount { public int Count; }

    public class _GamePieceBehaviour
    {
        int _range, _cooldownParam, _activationCount = 0, _baseScoreParam = 0;
        float _multParam, _activationChance = 1;
        Rarity _rarity = Rarity.Common;
        GamePieceCategory _majorCategory;
        HashSet<GamePieceCategory> _minorCategories;
        HashSet<TriggerType> _validTriggers = new HashSet<TriggerType>();
        ScorePreviewMode _scorePreviewMode;
        bool _canBeActivated = true, _hasRangePlacementRestriction = true;

        public void Define(int range, int cooldown, float mult, GamePieceCategory major, params GamePieceCategory[] minors)
        {
            _range = range;
            _cooldownParam = cooldown;
            _multParam = mult;
            _majorCategory = major;
            _minorCategories = new HashSet<GamePieceCategory>(minors);
            _scorePreviewMode = range > 0 ? ScorePreviewMode.InRange : ScorePreviewMode.None;
            if (range > 0) _validTriggers = new HashSet<TriggerType> { TriggerType.OnBuild, TriggerType.OnEndOfTurn };
        }

        public void DefineFiring(int score, int count, float chance)
        {
            _baseScoreParam = score;
            _activationCount = count;
            _activationChance = chance;
        }

        public virtual int GetScoreParam(GamePiece piece) { return _baseScoreParam; }
        public float GetActivationChance(GamePiece piece) { return _activationChance * (1 + ItemHeirloomController.Copies(GameTag.WeightedScale)); }
        public int BaseRange() { return _range; }
        public int BaseCooldown() { return _cooldownParam; }
        public IEnumerable<GamePieceCategory> AllCategories() { return new[] { _majorCategory }.Concat(_minorCategories); }
    }

    public class GamePiece : UnityEngine.MonoBehaviour
    {
        public _GamePieceBehaviour Behaviour { get { throw new InvalidOperationException("hidden by Building.Behaviour"); } }
        public GameTag Tag { get; set; }
        public GamePieceLocalValues Values { get; set; }
        public GamePieceWithCount GamePieceWithCount;
    }

    public class Building : GamePiece
    {
        public new _BuildingBehaviour Behaviour { get { return BuildingBehaviours.BuildingBehaviours.Instance.BuildingBehaviourDict[Tag]; } }
        public Tile Tile { get; set; }
        public int X { get { return Tile.X; } }
        public int Y { get { return Tile.Y; } }
        public int Range { get { return Tile.X * 0 + Behaviour.BaseRange() + Values.reach; } }
        public int Cooldown { get { return Behaviour.BaseCooldown(); } }
        public HashSet<GamePieceCategory> Categories { get { return new HashSet<GamePieceCategory>(Behaviour.AllCategories()); } }
        public BuildingPaint BuildingPaint = new BuildingPaint();
        public float Multiplier { get { return 1 + Values.upgrade + 0.5f * (Around(3).Count(b => b.Tag == GameTag.Obelisk) + Tomes()); } }

        int Tomes() { return Tag == GameTag.HuntingLodge ? ItemHeirloomController.Copies(GameTag.BookFrontier) : 0; }

        public IEnumerable<Building> Around(int limit)
        {
            int reach = (int)Math.Sqrt(limit);
            for (int dy = -reach; dy <= reach; dy++)
                for (int dx = -reach; dx <= reach; dx++)
                {
                    Tile tile = MapController.current.Grid.GetTile(X + dx, Y + dy);
                    if (tile != null && tile != Tile && tile.Building != null && dx * dx + dy * dy < limit) yield return tile.Building;
                }
        }
    }

    public class BuildingController : MonoSingleton<BuildingController>
    {
        public List<Building> Buildings { get; set; }
    }

    public class BuildingData { public GameTag AlternatePlacedType; }

    public class GamePieceDataHolder
    {
        public static GamePieceDataHolder Instance { get { return new GamePieceDataHolder(); } }
        public BuildingData GetBuildingDataFor(GameTag tag)
        {
            return new BuildingData { AlternatePlacedType = tag == GameTag.AppleOrchard ? GameTag.AppleOrchardEmpty : GameTag.None };
        }
    }
}

namespace Entities.BuildingBehaviours
{
    public class _BuildingBehaviour : _GamePieceBehaviour
    {
        public Dictionary<GameTag, int> tags = new Dictionary<GameTag, int>();
        public List<TargetCategory> categories = new List<TargetCategory>();
        public int secretBonus, _placementCount;

        public List<GameTag> GetBehaviourTargetTags() { return tags.Keys.ToList(); }
        public List<TargetCategory> GetBehaviourTargetCategories() { return categories; }
        public List<Rarity> GetBehaviourTargetRarities() { return new List<Rarity>(); }
        public List<TileType> GetBehaviourTargetTileTypes() { return null; }
        public virtual int GetScoreForTag(GamePiece piece, GameTag tag) { return tags[tag]; }
        public HashSet<TileType> GetTileTypesCanBePlacedOn(GameTag tag)
        {
            bool afloat = ItemHeirloomController.Copies(GameTag.Pontoon) > 0;
            return new HashSet<TileType> { TileType.Grass, afloat ? TileType.Ocean : TileType.Grass };
        }
        public int GetActivationCount(GamePiece piece, bool other = true) { throw new InvalidOperationException("the wrong overload"); }
        public int GetActivationCount(GamePiece piece) { return 0; }
        public virtual bool CanBeBuiltOn(Tile tile) { return true; }

        public Dictionary<Tile, long> GetScorePreview(Building building, Tile instead = null)
        {
            if (BaseRange() == 0) return null;
            return building.Around(building.Range * (building.Range + 1)).ToDictionary(other => other.Tile, other =>
                (long)(tags.ContainsKey(other.Tag) ? tags[other.Tag] + secretBonus
                    : categories.Where(target => other.Categories.Contains(target.GamePieceCategory)).Sum(target => target.Score)));
        }
    }

    public class Observatory : _BuildingBehaviour
    {
        public override int GetScoreForTag(GamePiece piece, GameTag tag) { return piece.Tag == tag ? 1 : 0; }
        public override bool CanBeBuiltOn(Tile tile) { return false; }
    }

    public class Reliquary : _BuildingBehaviour
    {
        public override int GetScoreParam(GamePiece piece)
        {
            if (piece == null) throw new ArgumentNullException("piece");
            return 30 * ItemHeirloomController.current.held.Sum(item => item.worth);
        }
    }

    public class BuildingBehaviours
    {
        public static BuildingBehaviours Instance { get; set; }
        public Dictionary<GameTag, _BuildingBehaviour> BuildingBehaviourDict { get; set; }
        public float GetRollChanceFor(GameTag tag) { return tag == GameTag.Obelisk ? 0.24f : tag == GameTag.Observatory ? 0 : 0.7f; }
    }
}

namespace Environment
{
    public class Tile
    {
        public int X { get; set; }
        public int Y { get; set; }
        public TileType Type { get; set; }
        public bool CantBuildOn { get; set; }
        public TileType PrevType;
        public Building Building;
    }

    public class Grid<T> where T : class
    {
        public T[,] tiles;
        public int Width { get { return tiles.GetLength(0); } }
        public int Height { get { return tiles.GetLength(1); } }
        public T GetTile(float x, float y) { throw new InvalidOperationException("the wrong overload"); }
        public T GetTile(int x, int y) { return x >= 0 && y >= 0 && x < Width && y < Height ? tiles[x, y] : null; }
    }

    public class MapController : MonoSingleton<MapController>
    {
        public Grid<Tile> Grid { get; set; }
        public bool IsTileInCantBuildArea(int x, int y) { return y == 0; }
    }
}

namespace GameState
{
    public class ScoreController : MonoSingleton<ScoreController>
    {
        public long Score { get; set; }
        public int Rerolls { get; set; }
        public int Rewinds { get { return 1; } }
        public int Removes { get { return 0; } }
        public int Dismisses { get; set; }
        public float Enchant { get { return 1; } }
#if RENAMED
        public int Coins { get { return 12; } }
#else
        public int Money { get { return 12; } }
#endif
    }

    public class GameController : MonoSingleton<GameController>
    {
        int _weeksAllowed { get { return MilestoneManager.current.CurrentMilestone.Weeks(); } }
        public long ScoreRequired = 5000000000;
        public int WeeksRemaining { get; set; }
        public int WeeksAllowed { get { return _weeksAllowed + ItemHeirloomController.Copies(GameTag.Hourglass); } }
        public bool FirstBuildingBuilt { get; set; }
    }

    public class Milestone
    {
        public CitySize CitySize;
        int reward = 8, length;
        int _scoreRequiredToComplete { get; set; }
        public int ScoreRequiredToCompleteRankA { get; private set; }
        public int ScoreRequiredToCompleteRankB { get; private set; }

        public Milestone(CitySize size, int weeks, params int[] targets)
        {
            CitySize = size;
            length = weeks;
            _scoreRequiredToComplete = targets[0];
            ScoreRequiredToCompleteRankA = targets[1];
            ScoreRequiredToCompleteRankB = targets[2];
        }

        public int Weeks() { return length; }
    }

    public class MilestoneConfigLookup
    {
        static readonly MilestoneConfigLookup only = new MilestoneConfigLookup();
        public static MilestoneConfigLookup Instance { get { return only; } }
        public List<Milestone> Milestones = new List<Milestone> {
            new Milestone(CitySize.Start, 8, 100, 100, 100), new Milestone(CitySize.Dwelling, 9, 200, 220, 240),
            new Milestone(CitySize.Hamlet, 10, 300, 330, 360), null, new Milestone(CitySize.Village, 11, 400, 440, 480),
            new Milestone(CitySize.CapitalCity, 12, 500, 550, 600), new Milestone(CitySize.Metropolis, 12, 0, 0, 0),
        };
    }

    public class MilestoneManager : MonoSingleton<MilestoneManager>
    {
        public int CurrentMilestoneIndex { get; set; }
        public int EndlessIndex { get; set; }
        public Milestone CurrentMilestone { get { return MilestoneConfigLookup.Instance.Milestones[CurrentMilestoneIndex]; } }
    }
}

namespace UI
{
    public class BuildingPlacementCount { public int PlacementCount; }

    public class Drawback { public GameTag GetTag() { return GameTag.BsNegMult; } }

    public class BuildingChoiceButton : UnityEngine.MonoBehaviour
    {
        BuildingPlacementCount _placementCount;
        public Drawback BuildingPlaceConsumableWhenCreated;
        public GameTag GameTag { get; private set; }

        public BuildingChoiceButton(GameTag tag)
        {
            GameTag = tag;
            if (tag == GameTag.Wall) _placementCount = new BuildingPlacementCount { PlacementCount = 6 + ItemHeirloomController.Copies(GameTag.HousingMandate) };
        }
    }

    public class BuildingChoiceBar : MonoSingleton<BuildingChoiceBar>
    {
        public List<BuildingChoiceButton> Choices { get; set; }
    }

    public class Consumable
    {
        public GameTag GameTag;
        public BuildingPlacementCount _placementCount;
        public GameItemType ConsumableType { get; set; }
    }

    public class ConsumablesPanel : MonoSingleton<ConsumablesPanel>
    {
        public List<Consumable> held;
        public List<object> Slots { get; set; }
        public List<Consumable> GetCurrentConsumables() { return held; }
        public bool HasSpace(bool showText) { return Trap.Sprung("HasSpace"); }
    }

    public class MilestoneScreen : MonoSingleton<MilestoneScreen> { public bool WaitingForClick { get; set; } }

    public class MessageDialog : MonoSingleton<MessageDialog> { public bool IsShown { get; set; } }
}

namespace Interaction
{
    public class Idle { }

    public class Shopping { }

    public class OpeningPack { }

    public class PlacingBuilding
    {
        Building _currentlyPlacing;
        int _countRemainingToPlace;
        public GameTag ConsumableToApplyWhenCreated;

        public void Hold(Building building, int count)
        {
            _currentlyPlacing = building;
            _countRemainingToPlace = count;
        }
    }

    public class InteractionController : MonoSingleton<InteractionController>
    {
        public object CurrentInteractionState { get; set; }
        public bool CanInteractWithUi { get; set; }
        public PlacingBuilding PlacingBuilding { get; set; }
        public readonly object Shopping = new Shopping();
        public UnityEngine.Vector2Int MouseCoords;
    }

    public class StringLookup
    {
        public static StringLookup Instance { get { return new StringLookup(); } }
        public bool GetNameForTag(GameTag tag, out string name, bool translated = true)
        {
            name = translated && tag == GameTag.Barn ? "목장 [b]" : tag == GameTag.GemEmerald ? "Emerald" : null;
            return name != null;
        }
    }
}

public class BuildingPool : MonoSingleton<BuildingPool>
{
    public List<GameTag> GetCurrentlyDraftable
    {
        get { return new List<GameTag> { GameTag.HuntingLodge, GameTag.Barn, GameTag.Obelisk, GameTag.Wall, GameTag.Observatory }; }
    }
    public HashSet<GameTag> DismissedTags = new HashSet<GameTag> { GameTag.Wall };
    void RefreshPool() { Trap.Sprung("RefreshPool"); }
}
