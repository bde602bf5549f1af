using System;
using System.Collections.Generic;
using System.Reflection;

namespace Combotui
{
    // diagnostics.json: what could not be read, and the member lists that would settle what is not yet known of the game.
    sealed class Diagnostics
    {
        static readonly string[] Unsettled = {
            "GamePieceWithCount", "GamePieceLocalValues", "Consumable", "Milestone", "GameController", "InteractionController", "_GamePieceBehaviour",
            "ConsumableBehaviour", "BuildingPlacementCount", "ScoreController", "MilestoneManager", "UnlockStateController",
        };
        static readonly string[] Enums = { "TileType", "CitySize", "TriggerType" };

        public readonly SortedSet<string> StatesSeen = new SortedSet<string>(StringComparer.Ordinal);
        readonly Mirror game;
        Json members, enums;

        public Diagnostics(Mirror game) { this.game = game; }

        public Json Read(string writeFailure)
        {
            if (members == null) ListMembers();
            var problems = new Json();
            foreach (KeyValuePair<string, string> problem in game.Problems) problems.Add(problem.Key, problem.Value);
            Type application = game.TypeNamed("UnityEngine.Application");
            return new Json {
                { "exporter", Exporter.Version }, { "game", game.Get(application, "version") },
                { "runInBackground", game.Guess(application, "runInBackground") },
                { "problems", problems }, { "lastWriteFailure", writeFailure }, { "interactionStates", StatesSeen },
                { "milestones", Mirror.Items(game.Guess(SampleOf("MilestoneConfigLookup"), "Milestones")).ConvertAll(Numbers) },
                { "aCounter", Numbers(FirstCounter()) }, { "members", members }, { "enums", enums },
            };
        }

        object SampleOf(string singleton) { return game.TypeNamed(singleton, false) == null ? null : game.Singleton(singleton); }

        object FirstCounter()
        {
            foreach (object building in new StateReader(game).Buildings)
            {
                object counter = game.Guess(Mirror.Alive(building), "GamePieceWithCount");
                if (counter != null) return counter;
            }
            return null;
        }

        void ListMembers()
        {
            members = new Json();
            enums = new Json();
            foreach (string name in Enums) enums.Add(name, RulesReader.Names(game.TypeNamed(name, false)));
            foreach (string name in Unsettled)
            {
                Type type = game.TypeNamed(name, false);
                if (type != null) members.Add(name, Array.ConvertAll(type.GetMembers(Mirror.Declared), member => member.ToString()));
            }
        }

        static Json Numbers(object owner)
        {
            if (owner == null) return null;
            var numbers = new Json();
            foreach (FieldInfo field in owner.GetType().GetFields(Mirror.Declared))
                if (field.FieldType.IsPrimitive || field.FieldType.IsEnum) numbers.Add(field.Name, field.GetValue(owner));
            return numbers;
        }
    }
}
