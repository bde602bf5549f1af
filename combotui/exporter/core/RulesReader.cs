using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;

namespace Combotui
{
    // rules.json, from the base values on each building's behaviour.
    sealed class RulesReader
    {
        // The game does not record which buildings wake others; the simple model needs to know.
        static readonly HashSet<string> Wakers = new HashSet<string>((
            "Sawmill Trawler FaerieRing WayStation BanditCamp Outpost Marketplace Ballista EffigyPyre FishTrap HerbGarden "
            + "SparringYard Brewery GuardTower Harvester Treasury PostOffice Conduit").Split(' '));

        readonly Mirror game;
        readonly ItemRulesReader items;
        readonly Rows pieces = new Rows(), itemRows = new Rows();

        public RulesReader(Mirror game)
        {
            this.game = game;
            items = new ItemRulesReader(game);
        }

        IDictionary Behaviours { get { return game.Get(game.Singleton("BuildingBehaviours"), "BuildingBehaviourDict") as IDictionary; } }

        // The game may fill the items in later than the buildings, and a mod may add to either.
        public string Counts { get { return items.Known + "," + (Behaviours ?? new Hashtable()).Count; } }

        // A mod can change points, and the player the language, at any time. Each call looks at one more of each sort.
        public bool SpotCheckFails() { return pieces.NextHasChanged() | itemRows.NextHasChanged(); }

        // Null until a run has filled the behaviours in.
        public Json Read(object gameVersion)
        {
            IDictionary behaviours = Behaviours;
            if (behaviours == null || behaviours.Count == 0) return null;
            var tags = Mirror.Items(behaviours.Keys).FindAll(tag => Mirror.IsTag(tag) && behaviours[tag] != null);
            return new Json {
                { "meta", new Json { { "game", gameVersion }, { "exporter", Exporter.Version } } },
                { "categories", Names(game.TypeNamed("GamePieceCategory")) },
                { "tileTypes", Names(game.TypeNamed("TileType")) },
                { "pieces", pieces.Read(tags, tag => Piece(tag, (Behaviours ?? behaviours)[tag] ?? behaviours[tag])) },
                { "items", itemRows.Read(items.Tags(), tag => items.Item(tag, Display(tag))) },
            };
        }

        public static Json Names(Type enumType)
        {
            if (enumType == null || !enumType.IsEnum) return null;
            var names = new Json();
            var seen = new HashSet<string>();
            foreach (object value in Enum.GetValues(enumType))
                if (seen.Add(Key(value))) names.Add(Key(value), value.ToString());
            return names;
        }

        static string Key(object value) { return (Mirror.Number(value) ?? 0).ToString(CultureInfo.InvariantCulture); }

        public object PlacedAs(object tag)
        {
            object other = game.Get(game.Call(game.Singleton("GamePieceDataHolder"), "GetBuildingDataFor", tag), "AlternatePlacedType");
            return Mirror.IsTag(other) ? other : null;
        }

        string Display(object tag)
        {
            var arguments = new object[] { tag, null };
            game.Call(game.Singleton("StringLookup"), "GetNameForTag", arguments);
            string label = arguments[1] as string;
            return label != null && label.Length <= 200 ? label : null;
        }

        Json Piece(object tag, object behaviour)
        {
            bool readable = true;
            Func<string, Func<object, object>, Func<object, object>, Json> rates = (list, keyOf, rateOf) => {
                var found = new Json();
                object targets = game.Call(behaviour, list);
                readable &= targets != null || !game.Problems.ContainsKey(behaviour.GetType().Name + "." + list);
                foreach (object target in Mirror.Items(targets))
                {
                    object key = keyOf(target), rate = rateOf(target);
                    if (key == null || rate == null) readable = false;
                    else found.Add(Key(key), rate);
                }
                return found;
            };
            Func<object, object> itself = target => target;
            // An override may need a building to ask about. That makes its kind unreadable, but is no fault.
            Json tagScores = rates("GetBehaviourTargetTags", itself, target => game.Attempt(behaviour, "GetScoreForTag", null, target));
            // These are structs with fields, unlike the other targets.
            Json categoryScores = rates("GetBehaviourTargetCategories", target => game.Get(target, "GamePieceCategory"), target => game.Get(target, "Score"));
            Json rarityScores = rates("GetBehaviourTargetRarities", itself, target => game.Call(behaviour, "GetScoreForRarity", target));
            Json terrainScores = rates("GetBehaviourTargetTileTypes", itself, target => game.Call(behaviour, "GetScoreForTileType", target));

            var categories = Mirror.Items(new[] { game.Get(behaviour, "_majorCategory") });
            categories.AddRange(Mirror.Items(game.Get(behaviour, "_minorCategories")).FindAll(minor => !categories.Contains(minor)));
            object range = game.Get(behaviour, "_range"), triggers = game.Get(behaviour, "_validTriggers");
            object terrains = game.Call(behaviour, "GetTileTypesCanBePlacedOn", tag);
            string name = tag.ToString(), reach = Convert.ToString(game.Get(behaviour, "_scorePreviewMode"));
            if (reach != "Adjacent" && reach != "InRange" && reach != "SelfOnly") reach = "None";
            bool inferred = reach == "None" && Mirror.Number(range) > 0 && tagScores.Count + categoryScores.Count > 0;

            return new Json {
                { "tag", tag }, { "name", name }, { "display", Display(tag) },
                { "reach", inferred ? "InRange" : reach }, { "reachInferred", inferred },
                { "range", range }, { "cooldown", game.Get(behaviour, "_cooldownParam") },
                { "categories", categories }, { "rarity", game.Get(behaviour, "_rarity") },
                { "selfScore", game.Get(behaviour, "_baseScoreParam") },
                { "tagScores", tagScores }, { "categoryScores", categoryScores },
                { "rarityScores", rarityScores }, { "tileTypeScores", terrainScores },
                { "tileTypes", terrains ?? game.Get(behaviour, "_canBePlacedOn") },
                { "sameTypeRestricted", game.Get(behaviour, "_hasRangePlacementRestriction") ?? true },
                { "activates", Wakers.Contains(name) }, { "activationCount", game.Get(behaviour, "_activationCount") },
                { "canBeActivated", game.Get(behaviour, "_canBeActivated") },
                { "fidelity", !readable || range == null ? "unknown" : inferred || Wakers.Contains(name) ? "approximate" : "exact" },
                { "triggers", triggers == null ? null : Mirror.Items(triggers).ConvertAll(trigger => trigger.ToString()) },
                { "multParam", game.Get(behaviour, "_multParam") }, { "activationChance", game.Get(behaviour, "_activationChance") },
                { "copies", StateReader.Positive(game.Guessed("copies", Mirror.Numeric(game.Guess(behaviour, "_placementCount")))) },
                { "placedAs", PlacedAs(tag) }, { "ownPlacementRule", Overrides(behaviour.GetType(), "CanBeBuiltOn") },
            };
        }

        static bool Overrides(Type type, string name)
        {
            for (; type != null && type.Name != "_BuildingBehaviour" && type.Name != "_GamePieceBehaviour"; type = type.BaseType)
                if (Array.Exists(type.GetMethods(Mirror.Declared), method => method.Name == name)) return true;
            return false;
        }
    }
}
