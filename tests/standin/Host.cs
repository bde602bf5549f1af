// Plays the loader and the player: loads a built plugin as its loader would, then obeys one command a line.
// Usage: Host.exe PLUGIN.dll GAME_FOLDER
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Entities;
using Entities.BuildingBehaviours;
using Environment;
using GameState;
using Interaction;
using UI;

static class Host
{
    const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;
    static object plugin;
    static bool realTime;
    static MethodInfo update, onGui;

    static void Main(string[] arguments)
    {
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        UnityEngine.Application.dataPath = Path.Combine(arguments[1], "Combolands_Data");
        ScoreController.current = null; // loads the game's assembly, as Unity would have
        Load(Assembly.LoadFrom(arguments[0]));
        for (string line; (line = Console.ReadLine()) != null; )
        {
            string answer = "ok";
            foreach (string command in line.Split(';')) answer = Obey(command.Trim().Split(' ')) ?? answer;
            // Enough polls for any state to settle.
            for (int frame = 0; frame < 6; frame++)
            {
                if (realTime) Thread.Sleep(52);
                else SkipTheWait();
                update.Invoke(plugin, null);
            }
            Console.WriteLine(answer);
        }
    }

    // As though the plugin's clock had run on to its next poll.
    static void SkipTheWait()
    {
        object exporter = Exporter(), marker = exporter.GetType().GetField("marker", Private).GetValue(exporter);
        exporter.GetType().GetField("nextPoll", Private).SetValue(exporter, 0L);
        marker.GetType().GetField("nextRead", Private).SetValue(marker, 0L);
    }

    static void Load(Assembly assembly)
    {
        var melon = assembly.GetCustomAttribute<MelonLoader.MelonInfoAttribute>();
        Type type = melon != null ? melon.SystemType : assembly.GetTypes().Single(candidate =>
            candidate.IsSubclassOf(typeof(BepInEx.BaseUnityPlugin)) && candidate.IsDefined(typeof(BepInEx.BepInPlugin), false));
        plugin = Activator.CreateInstance(type);
        update = melon != null ? typeof(MelonLoader.MelonBase).GetMethod("OnUpdate")
            : type.GetMethod("Update", Private);
        onGui = melon != null ? typeof(MelonLoader.MelonBase).GetMethod("OnGUI") : type.GetMethod("OnGUI", Private);
    }

    public static GameTag Tag(string name) { return Named<GameTag>(name.TrimEnd('-')); }

    public static T Named<T>(string name) { return (T)Enum.Parse(typeof(T), name); }

    public static double Real(string number) { return double.Parse(number, CultureInfo.InvariantCulture); }

    // Options are written name=value.
    public static string Option(string[] words, string name)
    {
        return words.Where(word => word.StartsWith(name + "=", StringComparison.Ordinal)).Select(word => word.Substring(name.Length + 1)).FirstOrDefault();
    }

    public static Building At(string x, string y) { return MapController.current.Grid.GetTile(int.Parse(x), int.Parse(y)).Building; }

    static string Obey(string[] words)
    {
        InteractionController hands = InteractionController.current;
        switch (words[0])
        {
            case "start": Start(int.Parse(words[1]), int.Parse(words[2]), int.Parse(words[3])); break;
            case "realtime": realTime = true; break;
            case "quit": ScoreController.current = null; break;
            case "put": Put(Tag(words[1]), int.Parse(words[2]), int.Parse(words[3])); break;
            case "build":
                GameController.current.FirstBuildingBuilt = true;
                Fire(Put(Tag(words[1]), int.Parse(words[2]), int.Parse(words[3])));
                At(words[2], words[3]).fresh = true;
                break;
            case "destroy": At(words[1], words[2]).destroyed = true; break;
            case "upgrade": At(words[1], words[2]).Values.upgrade += 0.1f; break;
            case "patch": BuildingBehaviours.Instance.BuildingBehaviourDict[GameTag.HuntingLodge].secretBonus = 5; break;
            case "reprice": BuildingBehaviours.Instance.BuildingBehaviourDict[GameTag.HuntingLodge].tags[GameTag.Trees] = int.Parse(words[1]); break;
            case "rename": BuildingBehaviours.Instance.BuildingBehaviourDict[GameTag.HuntingLodge].label = words[1]; break;
            case "throwing": BuildingChoiceBar.throwing = words[1] == "on"; break;
            case "widen": At(words[1], words[2]).Values.reach += int.Parse(words[3]); break;
            case "store": At(words[1], words[2]).Values.StoredValue = long.Parse(words[3]); break;
            case "resize": Lay(int.Parse(words[1]), int.Parse(words[2]), 2); BuildingController.current.Buildings.Clear(); break;
            case "busy": hands.CanInteractWithUi = false; break;
            case "idle": hands.CanInteractWithUi = true; hands.CurrentInteractionState = new Idle(); break;
            case "mouse": hands.MouseCoords = new UnityEngine.Vector2Int { x = int.Parse(words[1]), y = int.Parse(words[2]) }; break;
            case "offer":
                BuildingChoiceBar.current.Choices = words.Skip(1).Select(name => new BuildingChoiceButton(Tag(name)) {
                    BuildingPlaceConsumableWhenCreated = name.EndsWith("-") ? new Drawback() : null,
                }).Concat(new[] { null, new BuildingChoiceButton(GameTag.None), new BuildingChoiceButton(GameTag.Trees) { active = false } }).ToList();
                break;
            case "blueprint":
                ConsumablesPanel.current.held = ConsumablesPanel.current.held ?? new List<Consumable>();
                ConsumablesPanel.current.held.Add(new Consumable {
                    GameTag = Tag(words[1]), ConsumableType = GameItemType.Blueprint,
                    _placementCount = words.Length > 2 ? new BuildingPlacementCount { PlacementCount = int.Parse(words[2]) } : null,
                });
                break;
            case "hold":
                // Off the map, the held building has no tile and its getters throw.
                var held = new Building { Tag = Tag(words[1]), Values = new GamePieceLocalValues() };
                BuildingController.current.Buildings.Add(held);
                hands.PlacingBuilding.Hold(held, int.Parse(words[2]));
                hands.PlacingBuilding.ConsumableToApplyWhenCreated = words.Length > 3 ? Tag(words[3]) : GameTag.None;
                hands.CurrentInteractionState = hands.PlacingBuilding;
                break;
            case "week":
                foreach (Building building in BuildingController.current.Buildings)
                    if (building.GamePieceWithCount != null && --building.GamePieceWithCount.Count == 0)
                    {
                        building.GamePieceWithCount.Count = building.Cooldown;
                        Fire(building);
                    }
                BuildingController.current.Buildings.ForEach(building => building.fresh = false);
                GameController.current.WeeksSoFar++;
                break;
            case "dialog": MessageDialog.current = new MessageDialog { IsShown = words[1] == "up" }; break;
            case "camera": GuiCommands.MoveCamera(words); break;
            case "gui": UnityEngine.GUI.broken = words[1] == "broken"; break;
            case "repaint": return GuiCommands.Paint(() => onGui.Invoke(plugin, null));
            case "time": return TimePolls();
            case "fingerprint": return Fingerprint.Take();
            case "polls": for (int n = int.Parse(words[1]); n > 0; n--) Poll()(); break;
            case "heartbeat": Exporter().GetType().GetField("nextHeartbeat", Private).SetValue(Exporter(), 0L); break;
            default: return ShowCommands.Obey(words);
        }
        return null;
    }

    static object Exporter() { return plugin.GetType().GetField("exporter", Private).GetValue(plugin); }

    static Action Poll() { return (Action)Delegate.CreateDelegate(typeof(Action), Exporter(), "Poll"); }

    // Milliseconds: the median idle poll, and the slowest poll after a change.
    static string TimePolls()
    {
        Action poll = Poll();
        Func<int, double[]> times = count => Enumerable.Range(0, count).Select(_ => {
            var clock = Stopwatch.StartNew();
            poll();
            return clock.Elapsed.TotalMilliseconds;
        }).OrderBy(time => time).ToArray();
        double idle = times(1001)[500];
        double changed = Enumerable.Range(0, 11).Select(_ => { ScoreController.current.Rerolls++; return times(4).Last(); }).OrderBy(time => time).ElementAt(5);
        return string.Format(CultureInfo.InvariantCulture, "{0:F2} {1:F1}", idle, changed);
    }

    static void Fire(Building building)
    {
        Dictionary<Tile, long> preview = building.Behaviour.GetScorePreview(building);
        if (preview != null) ScoreController.current.Score += (long)Math.Round(preview.Values.Sum() * building.Multiplier, MidpointRounding.AwayFromZero);
    }

    static Building Put(GameTag tag, int x, int y)
    {
        var building = new Building { Tag = tag, Tile = MapController.current.Grid.GetTile(x, y), Values = new GamePieceLocalValues() };
        if (building.Cooldown > 0) building.GamePieceWithCount = new GamePieceWithCount { Count = building.Cooldown };
        building.Tile.Building = building;
        BuildingController.current.Buildings.Add(building);
        return building;
    }

    static void Lay(int width, int height, int sea)
    {
        var tiles = new Tile[width, height];
        for (int x = 0; x < width; x++)
            for (int y = 0; y < height; y++)
                tiles[x, y] = new Tile { X = x, Y = y, Type = x < sea ? TileType.Ocean : TileType.Grass, CantBuildOn = x == 3 && y == 1 };
        MapController.current = new MapController { Grid = new Grid<Tile> { tiles = tiles } };
    }

    // Every singleton is made anew, as on a scene load. The island differs with the width of its sea.
    static void Start(int width, int height, int sea)
    {
        var kinds = Enum.GetValues(typeof(GameTag)).Cast<GameTag>().Where(tag => tag > 0 && tag < GameTag.Plow)
            .ToDictionary(tag => tag, tag => tag == GameTag.Observatory ? new Observatory() : tag == GameTag.Reliquary ? new Reliquary() : new _BuildingBehaviour());
        foreach (var kind in kinds) kind.Value.Define(0, -1, kind.Key == GameTag.Obelisk ? 0.5f : 0, GamePieceCategory.None);
        kinds[GameTag.Trees].Define(0, -1, 0, GamePieceCategory.None, GamePieceCategory.Nature);
        kinds[GameTag.HuntingLodge].Define(2, 3, 0, GamePieceCategory.Frontier, GamePieceCategory.Husbandry);
        kinds[GameTag.HuntingLodge].tags[GameTag.Trees] = kinds[GameTag.Observatory].tags[GameTag.Trees] = 70;
        kinds[GameTag.Barn].Define(2, 4, 0, GamePieceCategory.Husbandry);
        kinds[GameTag.Barn].categories.Add(new TargetCategory { GamePieceCategory = GamePieceCategory.Husbandry, Score = 20 });
        kinds[GameTag.Barn].label = "목장 [b]";
        kinds[GameTag.Wall]._placementCount = 6;
        kinds[GameTag.AppleOrchard].placedAs = GameTag.AppleOrchardEmpty;
        BuildingBehaviours.Instance = new BuildingBehaviours { BuildingBehaviourDict = kinds };

        Lay(width, height, sea);
        BuildingController.current = new BuildingController { Buildings = new List<Building>() };
        RunCommands.Start();
        BuildingChoiceBar.current = new BuildingChoiceBar();
        ConsumablesPanel.current = new ConsumablesPanel { Slots = new object[3].ToList() };
        BuildingPool.current = new BuildingPool();
        ItemCommands.Start();
        ChoiceCommands.Start();
        InteractionController.current = new InteractionController {
            CurrentInteractionState = new Idle(), CanInteractWithUi = true, PlacingBuilding = new PlacingBuilding(),
        };
    }
}
