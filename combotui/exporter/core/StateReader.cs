using System;
using System.Collections;
using System.Collections.Generic;

namespace Combotui
{
    // The parts of state.json.
    sealed class StateReader
    {
        readonly Mirror game;
        readonly PaintReader paints;

        public StateReader(Mirror game)
        {
            this.game = game;
            paints = new PaintReader(game);
        }

        public static object Positive(object value) { return Mirror.Number(value) > 0 ? value : null; }

        public object Grid { get { return game.Get(game.Singleton("MapController"), "Grid"); } }

        public bool RunLoaded
        {
            get { return game.Singleton("ScoreController") != null && game.Singleton("GameController") != null && Grid != null; }
        }

        public IList Buildings
        {
            get { return game.Get(game.Singleton("BuildingController"), "Buildings") as IList ?? new object[0]; }
        }

        // `island` sums up the terrain as it was before any Plateau or Canal.
        public Json Board(object held, Dictionary<object, Json> standing, out long island)
        {
            object grid = Grid, map = game.Singleton("MapController");
            int width = (int)(Mirror.Number(game.Get(grid, "Width")) ?? 0), height = (int)(Mirror.Number(game.Get(grid, "Height")) ?? 0);
            var terrain = new long[height][];
            var blocked = new List<int[]>();
            island = width;
            for (int y = 0; y < height; y++)
            {
                terrain[y] = new long[width];
                for (int x = 0; x < width; x++)
                {
                    object tile = game.Call(grid, "GetTile", x, y), before = game.Get(tile, "PrevType");
                    terrain[y][x] = Mirror.Number(game.Get(tile, "Type")) ?? 0;
                    bool reshaped = before != null && Enum.GetName(before.GetType(), before) != "None";
                    island = unchecked(island * 31 + (reshaped ? Mirror.Number(before) ?? 0 : terrain[y][x]));
                    if (tile == null || true.Equals(game.Get(tile, "CantBuildOn")) || true.Equals(game.Call(map, "IsTileInCantBuildArea", x, y)))
                        blocked.Add(new[] { x, y });
                }
            }
            var buildings = new List<Json>();
            foreach (object building in Buildings)
            {
                Json read = ReferenceEquals(building, held) ? null : Building(building, width, height);
                if (read != null) buildings.Add(standing[building] = read);
            }
            return new Json { { "width", width }, { "height", height }, { "terrain", terrain }, { "blocked", blocked }, { "buildings", buildings } };
        }

        bool Stands(object building)
        {
            // A destroyed building lingers in the list for a few frames, and one with no tile throws from its getters.
            return Mirror.Alive(building) != null && !false.Equals(game.Get(building, "isActiveAndEnabled"))
                && !game.IsNull(building, "Values") && !game.IsNull(building, "Tile");
        }

        Json Building(object building, int width, int height)
        {
            if (!Stands(building)) return null;
            object tag = game.Get(building, "Tag"), behaviour = game.Get(building, "Behaviour");
            long? x = Mirror.Number(game.Get(building, "X")), y = Mirror.Number(game.Get(building, "Y"));
            if (tag == null || !(x >= 0 && x < width && y >= 0 && y < height)) return null;
            bool stacks = tag.ToString() == "Obelisk";
            object store = game.Guess(game.Get(building, "Values"), "StoredValue") ?? game.Guess(building, "StoredValue");
            double? stored = game.Guessed("stored", Mirror.Real(store), stacks || tag.ToString() == "Warehouse");
            double? preview = null;
            var tiles = game.Call(behaviour, "GetScorePreview", building) as IDictionary;
            if (tiles != null)
            {
                preview = 0;
                foreach (object points in tiles.Values) preview += Mirror.Real(points) ?? 0;
            }
            var read = new Json {
                { "tag", tag }, { "x", x }, { "y", y },
                { "multiplier", game.Get(building, "Multiplier") }, { "range", game.Get(building, "Range") },
                { "cooldown", game.Get(building, "Cooldown") }, { "categories", game.Get(building, "Categories") },
                { "activationCount", game.Call(behaviour, "GetActivationCount", building) },
                { "countdown", game.Get(game.Get(building, "GamePieceWithCount"), "Count") }, { "preview", preview },
                { stacks ? "stacks" : "stored", stored > 0 ? stored : null },
            };
            read.AddAll(paints.Read(building));
            return read;
        }

        // Changes when a building's live values do, which they can with nothing built or removed.
        public int Signature(object building)
        {
            if (!Stands(building)) return 0;
            int sum = Mirror.Items(game.Get(building, "Categories")).Count;
            Json paint = paints.Read(building);
            if (paint != null) sum ^= paint.ToString().GetHashCode();
            foreach (string name in SignedMembers) sum = unchecked(sum * 31 + (game.Get(building, name) ?? 0).GetHashCode());
            return unchecked(sum * 31 + (game.Call(game.Get(building, "Behaviour"), "GetActivationCount", building) ?? 0).GetHashCode());
        }

        static readonly string[] SignedMembers = { "Tag", "X", "Y", "Multiplier", "Range", "Cooldown" };

        public List<Json> Offers(List<object> tags)
        {
            var offers = new List<Json>();
            foreach (object button in Mirror.Items(game.Get(game.Singleton("BuildingChoiceBar"), "Choices")))
            {
                object tag = game.Get(button, "GameTag");
                if (!Mirror.IsTag(tag) || false.Equals(game.Get(button, "isActiveAndEnabled"))) continue;
                object drawback = game.Call(game.Get(button, "BuildingPlaceConsumableWhenCreated"), "GetTag");
                tags.Add(tag);
                offers.Add(new Json {
                    { "tag", tag }, { "modifier", Mirror.IsTag(drawback) ? drawback.ToString() : null },
                    { "copies", game.IsNull(button, "_placementCount") ? 1 : Positive(game.Get(game.Get(button, "_placementCount"), "PlacementCount")) },
                });
            }
            return offers;
        }

        public Purse Purse()
        {
            object score = game.Singleton("ScoreController");
            return new Purse {
                Gold = Mirror.Number(game.Get(score, "Money")), Rerolls = Mirror.Number(game.Get(score, "Rerolls")),
                Removes = Mirror.Number(game.Get(score, "Removes")), Dismisses = Mirror.Number(game.Get(score, "Dismisses")),
            };
        }

        // What is quick to read and changes with almost every move. The counters are also counted into `holdings`.
        public Json Counters(Purse purse, Dictionary<string, long> holdings)
        {
            holdings["Reroll"] = purse.Rerolls ?? 0;
            holdings["Remove"] = purse.Removes ?? 0;
            holdings["Dismiss"] = purse.Dismisses ?? 0;
            return new Json {
                { "rerolls", purse.Rerolls }, { "removes", purse.Removes }, { "gold", purse.Gold },
                { "enchant", game.Get(game.Singleton("ScoreController"), "Enchant") }, { "dismisses", purse.Dismisses },
            };
        }

        public static bool AllGuilds(List<object> heirlooms) { return heirlooms.Exists(tag => tag.ToString() == "RainbowFlag"); }

        // The set of the last draw: refreshing it would be a write.
        public List<Json> Pool(List<object> heirlooms)
        {
            object pool = game.Singleton("BuildingPool"), behaviours = game.Singleton("BuildingBehaviours");
            List<object> dismissed = Mirror.Items(game.Get(pool, "DismissedTags"));
            var cards = new List<Json>();
            foreach (object tag in Mirror.Items(game.Get(pool, AllGuilds(heirlooms) ? "GetAllInPool" : "GetCurrentlyDraftable")))
            {
                object weight = game.Call(behaviours, "GetRollChanceFor", tag);
                if (weight as float? > 0 && !dismissed.Contains(tag)) cards.Add(new Json { { "tag", tag }, { "weight", weight } });
            }
            return cards;
        }
    }
}
