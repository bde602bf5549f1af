// A stand-in for Assembly-CSharp: the type and member names that public mods use, with their documented traps.
// Some methods have optional parameters, as the game's do: a mod's source does not show which.
// The scoring is our own small imitation. Built with -define:RENAMED, it is the game after an update.
// With -define:GUESSED it also has the members that the exporter hopes for and can do without.
using System;
using System.Collections.Generic;
using System.Linq;
using Entities;
using Entities.BuildingBehaviours;
using Environment;
using Library;

public enum TriggerType { OnActivate = 1, OnBuild, OnEndOfTurn, OnRemove }
public enum ScorePreviewMode { None, InRange, Adjacent, SelfOnly }
public enum Rarity { None, Common, Uncommon, Rare, Masterwork, Legendary }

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
    public struct TargetCategory
    {
        public int TargetNumber, Score;
        public GamePieceCategory GamePieceCategory;
    }

    public class GamePieceLocalValues
    {
        public float upgrade;
        public int reach, count;
        // Where given, these replace what the stand-in would work out.
        public float? mult;
        public int? range, cooldown;
        public HashSet<GamePieceCategory> categories;
        public long StoredValue; // guessed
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

        public void FireOn(IEnumerable<TriggerType> triggers) { _validTriggers = triggers == null ? null : new HashSet<TriggerType>(triggers); }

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
        public int Range { get { return Tile.X * 0 + (Values.range ?? Behaviour.BaseRange() + Values.reach); } }
        public int Cooldown { get { return Values.cooldown ?? Behaviour.BaseCooldown(); } }
        public HashSet<GamePieceCategory> Categories { get { return Values.categories ?? new HashSet<GamePieceCategory>(Behaviour.AllCategories()); } }
        public BuildingPaint BuildingPaint = new BuildingPaint();
        public float Multiplier { get { return Values.mult ?? 1 + Values.upgrade + 0.5f * (Around(3).Count(b => b.Tag == GameTag.Obelisk) + Tomes()); } }
        public bool fresh;
#if GUESSED
        public bool BuiltThisTurn { get { return fresh; } }
#endif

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
        bool unbound;
        public List<Building> Buildings { get; set; }
        public void SetCanPlaceNextBuildingAnywhere(bool can) { unbound = can; }
#if GUESSED
        public bool CanPlaceNextBuildingAnywhere { get { return unbound; } }
#endif
    }

    public class BuildingData { public GameTag AlternatePlacedType; }

    public class GamePieceDataHolder
    {
        public static GamePieceDataHolder Instance { get { return new GamePieceDataHolder(); } }
        public BuildingData GetBuildingDataFor(GameTag tag)
        {
            return new BuildingData { AlternatePlacedType = BuildingBehaviours.BuildingBehaviours.Instance.BuildingBehaviourDict[tag].placedAs };
        }
    }
}

namespace Entities.BuildingBehaviours
{
    public class _BuildingBehaviour : _GamePieceBehaviour
    {
        public Dictionary<GameTag, int> tags = new Dictionary<GameTag, int>();
        public List<TargetCategory> categories = new List<TargetCategory>();
        public Dictionary<Rarity, int> rarities = new Dictionary<Rarity, int>();
        public Dictionary<TileType, int> terrains;
        public HashSet<TileType> ground;
        public int secretBonus, _placementCount;
        public bool previews = true;
        public string label = "";
        public GameTag placedAs;

        public List<GameTag> GetBehaviourTargetTags() { return tags.Keys.ToList(); }
        public List<TargetCategory> GetBehaviourTargetCategories() { return categories; }
        public List<Rarity> GetBehaviourTargetRarities() { return rarities.Keys.ToList(); }
        public List<TileType> GetBehaviourTargetTileTypes() { return terrains == null ? null : terrains.Keys.ToList(); }
        public int GetScoreForRarity(Rarity rarity) { return rarities[rarity]; }
        public int GetScoreForTileType(TileType terrain) { return terrains[terrain]; }
        public virtual int GetScoreForTag(GamePiece piece, GameTag tag) { return tags[tag]; }
        public HashSet<TileType> GetTileTypesCanBePlacedOn(GameTag tag)
        {
            bool afloat = ItemHeirloomController.Copies(GameTag.Pontoon) > 0;
            return ground ?? new HashSet<TileType> { TileType.Grass, afloat ? TileType.Ocean : TileType.Grass };
        }
        public int GetActivationCount(GamePiece piece, bool other = true) { throw new InvalidOperationException("the wrong overload"); }
        public int GetActivationCount(GamePiece piece) { return piece.Values.count; }
        public virtual bool CanBeBuiltOn(Tile tile) { return true; }

        public Dictionary<Tile, long> GetScorePreview(Building building, Tile instead = null)
        {
            if (BaseRange() == 0 || !previews) return null;
            return building.Around(building.Range * (building.Range + 1)).ToDictionary(other => other.Tile, other =>
                (long)(tags.ContainsKey(other.Tag) ? tags[other.Tag] + secretBonus
                    : categories.Where(target => other.Categories.Contains(target.GamePieceCategory)).Sum(target => target.Score)));
        }
    }

    public class Choosy : _BuildingBehaviour { public override bool CanBeBuiltOn(Tile tile) { return false; } }

    public class Observatory : Choosy
    {
        public override int GetScoreForTag(GamePiece piece, GameTag tag) { return piece.Tag == tag ? 1 : 0; }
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
        public float GetRollChanceFor(GameTag tag) { return BuildingPool.current.weights[tag]; }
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
        public bool laid;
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
        public int border;
        public bool IsTileInCantBuildArea(int x, int y) { return y == border; }
    }
}

namespace UI
{
    public class BuildingPlacementCount { public int PlacementCount; }

    public class Drawback
    {
        public GameTag tag = GameTag.BsNegMult;
        public GameTag GetTag() { return tag; }
    }

    public class BuildingChoiceButton : UnityEngine.MonoBehaviour
    {
        BuildingPlacementCount _placementCount;
        public Drawback BuildingPlaceConsumableWhenCreated;
        public GameTag GameTag { get; private set; }

        public BuildingChoiceButton(GameTag tag, int? copies = null)
        {
            GameTag = tag;
            int count = copies ?? (tag == GameTag.Wall ? 6 + ItemHeirloomController.Copies(GameTag.HousingMandate) : 1);
            if (count > 1) _placementCount = new BuildingPlacementCount { PlacementCount = count };
        }
    }

    public class BuildingChoiceBar : MonoSingleton<BuildingChoiceBar>
    {
        public static bool throwing;
        List<BuildingChoiceButton> buttons;
        public List<BuildingChoiceButton> Choices { get { return throwing ? throw new InvalidOperationException() : buttons; } set { buttons = value; } }
    }

    public class Consumable
    {
        public GameTag GameTag;
        public BuildingPlacementCount _placementCount;
        public GameItemType ConsumableType { get; set; }
#if GUESSED
        public int SellValue { get { return 3; } }
#endif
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

    public class Picking { }

    public class SelectingQuest { }

    public class CompletingMilestone { }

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
            _BuildingBehaviour kind;
            BuildingBehaviours.Instance.BuildingBehaviourDict.TryGetValue(tag, out kind);
            name = translated && kind != null && kind.label != "" ? kind.label : tag == GameTag.GemEmerald ? "Emerald" : null;
            return name != null;
        }
    }
}

public class BuildingPool : MonoSingleton<BuildingPool>
{
    public Dictionary<GameTag, float> weights = new Dictionary<GameTag, float> {
        { GameTag.HuntingLodge, 0.7f }, { GameTag.Barn, 0.7f }, { GameTag.Obelisk, 0.24f }, { GameTag.Wall, 0.7f }, { GameTag.Observatory, 0 },
    };
    public List<GameTag> GetCurrentlyDraftable { get { return weights.Keys.ToList(); } }
    public List<GameTag> GetAllInPool { get { return GetCurrentlyDraftable; } }
    public HashSet<GameTag> DismissedTags = new HashSet<GameTag> { GameTag.Wall };
    void RefreshPool() { Trap.Sprung("RefreshPool"); }
}
