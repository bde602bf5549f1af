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
            "GamePiece", "Building", "ItemHeirloom", "_ItemBehaviour", "BuildingPaint", "CouncilFavour",
            "ShopItem", "ShopSingle", "ShopExterior", "PackSelectionPanel", "GamePieceChoice", "BuildingController", "BuildingChoiceBar",
            "ShopPanel", "StartOfMilestonePack", "PackData", "CategoryBanner", "CouncilQuestController", "CouncilQuestOptionButton", "QuestSelectionPanel",
        };
        static readonly string[] Enums = { "TileType", "CitySize", "TriggerType", "GameItemType", "CouncilCharacter", "CouncilQuestType" };

        public readonly SortedSet<string> StatesSeen = new SortedSet<string>(StringComparer.Ordinal);
        readonly Mirror game;
        readonly Json members = new Json();
        readonly HashSet<Type> listed = new HashSet<Type>();
        Json enums;

        public Diagnostics(Mirror game) { this.game = game; }

        public Json Read(bool stateWritten, string writeFailure, string frameFailure)
        {
            if (enums == null) ListNamedTypes();
            object counter = FirstCounter(new StateReader(game).Buildings);
            object itemCounter = FirstCounter(game.List(SampleOf("ItemHeirloomController"), "ItemsIncludingExtraHeirloomPanels"));
            object quest = Quest.Current(game), reward = game.Guess(quest, "QuestReward");
            // No source names these types, so each is listed once one has been seen.
            object[] samples = { counter, itemCounter, quest, reward, game.Guess(reward, "RewardType"), PassReward.Source(game) };
            foreach (object sample in Mirror.Items(samples)) ListMembers(sample.GetType());
            var guesses = new Json();
            foreach (KeyValuePair<string, bool> guess in game.Guesses) guesses.Add(guess.Key, guess.Value);
            var problems = new Json();
            foreach (KeyValuePair<string, string> problem in game.Problems) problems.Add(problem.Key, problem.Value);
            Type application = game.TypeNamed("UnityEngine.Application");
            return new Json {
                { "exporter", Exporter.Version }, { "game", game.Get(application, "version") },
                { "runInBackground", game.Guess(application, "runInBackground") },
                { "stateWritten", stateWritten }, { "problems", problems }, { "guesses", guesses },
                { "lastWriteFailure", writeFailure }, { "frameFailure", frameFailure }, { "interactionStates", StatesSeen },
                { "milestones", Mirror.Items(game.Guess(SampleOf("MilestoneConfigLookup"), "Milestones")).ConvertAll(Numbers) },
                { "aCounter", Numbers(counter) }, { "anItemCounter", Numbers(itemCounter) }, { "members", members }, { "enums", enums },
            };
        }

        object SampleOf(string singleton) { return game.Singleton(singleton, false); }

        object FirstCounter(object pieces)
        {
            foreach (object piece in Mirror.Items(pieces))
            {
                object counter = game.Guess(piece, "GamePieceWithCount");
                if (counter != null) return counter;
            }
            return null;
        }

        void ListNamedTypes()
        {
            enums = new Json();
            foreach (string name in Enums) enums.Add(name, RulesReader.Names(game.TypeNamed(name, false)));
            foreach (string name in Unsettled) ListMembers(game.TypeNamed(name, false));
        }

        void ListMembers(Type type)
        {
            if (type != null && listed.Add(type)) members.Add(type.Name, Array.ConvertAll(type.GetMembers(Mirror.Declared), member => member.ToString()));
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
