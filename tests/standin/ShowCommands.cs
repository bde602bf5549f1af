// The host's commands that set rules and figures outright, in place of the stand-in's own imitation of the game.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using Entities;
using Entities.BuildingBehaviours;
using Entities.ItemBehaviours;
using Environment;
using UI;

static class ShowCommands
{
    static readonly Dictionary<GameTag, _BuildingBehaviour> kinds = new Dictionary<GameTag, _BuildingBehaviour>();

    public static string Obey(string[] words)
    {
        switch (words[0])
        {
            case "kind": Kind(Host.Tag(words[1]), words); break;
            case "item": Item(Host.Tag(words[1]), words); break;
            case "terrain": Terrain(int.Parse(words[1]), words[2].Split(',')); break;
            case "blocked":
                foreach (Tile tile in MapController.current.Grid.tiles) tile.CantBuildOn = false;
                foreach (string spot in words.Skip(1)) TileAt(spot).CantBuildOn = true;
                MapController.current.border = -1;
                break;
            case "raze": // all but these
                var kept = new HashSet<Tile>(words.Skip(1).Select(TileAt));
                foreach (Tile tile in MapController.current.Grid.tiles) tile.Building = kept.Contains(tile) ? tile.Building : null;
                BuildingController.current.Buildings.Clear();
                break;
            case "stand": Stand(TileAt(words[1]), Host.Tag(words[2]), words); break;
            case "cards": BuildingChoiceBar.current.Choices = words.Skip(1).Select(Card).ToList(); break;
            case "pool":
                BuildingPool.current.DismissedTags.Clear();
                BuildingPool.current.weights = words.Skip(1).Select(card => card.Split(':'))
                    .ToDictionary(card => Host.Tag(card[0]), card => (float)Host.Real(card[1]));
                break;
            case "disown":
                ItemHeirloomController.current.held.Clear();
                ConsumablesPanel.current.held = null;
                CouncilFavour.current = new CouncilFavour();
                break;
            default: return RunCommands.Obey(words);
        }
        return null;
    }

    static Tile TileAt(string spot) { return MapController.current.Grid.GetTile(int.Parse(spot.Split(',')[0]), int.Parse(spot.Split(',')[1])); }

    static IEnumerable<string> Listed(string[] words, string name)
    {
        return (Host.Option(words, name) ?? "").Split(new[] { ',' }, StringSplitOptions.RemoveEmptyEntries);
    }

    static Dictionary<T, int> Rates<T>(string[] words, string name)
    {
        return Listed(words, name).Select(rate => rate.Split(':')).ToDictionary(rate => Host.Named<T>(rate[0]), rate => int.Parse(rate[1]));
    }

    // An option whose name begins with an underscore is one of the game's own fields.
    static void SetFields(object owner, string[] words)
    {
        foreach (string[] option in words.Where(word => word.StartsWith("_")).Select(word => word.Split('=')))
        {
            FieldInfo field = null;
            for (Type type = owner.GetType(); field == null; type = type.BaseType)
                field = type.GetField(option[0], BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            field.SetValue(owner, field.FieldType.IsEnum ? Enum.Parse(field.FieldType, option[1])
                : Convert.ChangeType(option[1], field.FieldType, CultureInfo.InvariantCulture));
        }
    }

    static void Kind(GameTag tag, string[] words)
    {
        var kind = kinds[tag] = words.Contains("choosy") ? new Choosy() : new _BuildingBehaviour();
        GamePieceCategory[] categories = Listed(words, "categories").Select(Host.Named<GamePieceCategory>).ToArray();
        kind.Define(0, -1, 0, categories.FirstOrDefault(), categories.Skip(1).ToArray());
        kind.FireOn(Host.Option(words, "triggers") == null ? null : Listed(words, "triggers").Select(Host.Named<TriggerType>));
        SetFields(kind, words);
        kind.tags = Rates<GameTag>(words, "tagScores");
        kind.categories = Rates<GamePieceCategory>(words, "categoryScores")
            .Select(rate => new TargetCategory { GamePieceCategory = rate.Key, Score = rate.Value }).ToList();
        kind.rarities = Rates<Rarity>(words, "rarityScores");
        kind.terrains = Rates<TileType>(words, "tileTypeScores");
        kind.ground = new HashSet<TileType>(Listed(words, "tileTypes").Select(Host.Named<TileType>));
        kind.label = Uri.UnescapeDataString(Host.Option(words, "display") ?? "");
        kind.placedAs = Host.Tag(Host.Option(words, "placedAs") ?? "None");
        kind.previews = false;
        BuildingBehaviours.Instance.BuildingBehaviourDict = kinds;
    }

    static void Item(GameTag tag, string[] words)
    {
        SetFields(ItemBehaviours.all[tag] = new _ItemBehaviour(77, chance: 0, rolls: int.Parse(Host.Option(words, "rolls"))), words);
        ConsumableBehaviour.sizes[tag] = (float)Host.Real(Host.Option(words, "amount"));
        ConsumableBehaviour.weeks[tag] = int.Parse(Host.Option(words, "weeks"));
    }

    // A tile that has been reshaped remembers what it was.
    static void Terrain(int y, string[] types)
    {
        for (int x = 0; x < types.Length; x++)
        {
            Tile tile = MapController.current.Grid.GetTile(x, y);
            var type = Host.Named<TileType>(types[x]);
            if (tile.laid && tile.Type != type && tile.PrevType == TileType.None) tile.PrevType = tile.Type;
            tile.Type = type;
            tile.laid = true;
        }
    }

    static BuildingChoiceButton Card(string card)
    {
        string[] parts = card.Split(':'); // NAME:COPIES[:DRAWBACK]
        return new BuildingChoiceButton(Host.Tag(parts[0]), int.Parse(parts[1])) {
            BuildingPlaceConsumableWhenCreated = parts.Length > 2 ? new Drawback { tag = Host.Tag(parts[2]) } : null,
        };
    }

    // A building that stood there already stays the same object, as in the game.
    static void Stand(Tile tile, GameTag tag, string[] words)
    {
        if (tile.Building == null || tile.Building.Tag != tag) tile.Building = new Building { Tag = tag, Tile = tile };
        Building building = tile.Building;
        Func<string, double> figure = name => Host.Real(Host.Option(words, name) ?? "0");
        building.Values = new GamePieceLocalValues {
            mult = (float)figure("mult"), range = (int)figure("range"), cooldown = (int)figure("cooldown"), count = (int)figure("count"),
            categories = new HashSet<GamePieceCategory>(Listed(words, "categories").Select(Host.Named<GamePieceCategory>)),
            StoredValue = (long)figure("stored"),
        };
        building.GamePieceWithCount = figure("countdown") > 0 ? new GamePieceWithCount { Count = (int)figure("countdown") } : null;
        building.BuildingPaint = new BuildingPaint();
        building.fresh = words.Contains("fresh");
        BuildingController.current.Buildings.Add(building);
    }
}
