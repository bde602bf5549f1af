using System;
using System.Collections.Generic;

namespace Combotui
{
    // One settled state of the game, as far as it is compared with others.
    sealed class Moment
    {
        public string Phase;
        public bool Placing; // the rest of a card's copies
        public Progress Progress;
        public Purse Purse;
        public List<object> Offers; // their tags
        public readonly List<Ware> Wares = new List<Ware>();
        public readonly List<Ware> Packs = new List<Ware>(); // the row of sealed ones
        public readonly List<Quest> Quests = new List<Quest>(); // on offer
        public Quest Quest; // held
        public List<string> GuildChoices;
        public Reward PassReward;
        public double? RedrawPrice, BribePrice; // as read
        public bool MayBribe;
        // How many are held of each thing, by the name that it has as a ware.
        public readonly Dictionary<string, long> Holdings = new Dictionary<string, long>();
        public readonly Dictionary<object, Json> Buildings = new Dictionary<object, Json>(); // each with its part of the state
        public Stage Stage; // between milestones, the one about to start
        public bool Between;
        // The fields of the state whose values are guesses.
        public readonly List<string> Assumed = new List<string>();

        public bool InPlay { get { return Phase == "choosing" && Offers.Count > 0; } }

        // Whether the screen before this one may come back.
        public bool Interrupts { get { return Phase == "menu" || Phase == "pack" || Phase == "guilds"; } }

        // Changes with what has been read for the fields that Run writes.
        public string Glance
        {
            get
            {
                return Progress + Json.Text(new object[] {
                    Wares.ConvertAll(ware => ware.Json), Packs.ConvertAll(pack => pack.Json), Quests.ConvertAll(quest => quest.Describe()),
                    Quest == null ? null : Quest.Describe(), PassReward == null ? null : PassReward.Describe(), GuildChoices, RedrawPrice, BribePrice,
                });
            }
        }

        public bool Met { get { return !Between && Progress.Score >= Stage.Target; } }

        public void Assume(string field, bool isGuess)
        {
            if (isGuess && !Assumed.Contains(field)) Assumed.Add(field);
        }

        public long Held(string name)
        {
            long count;
            return Holdings.TryGetValue(name, out count) ? count : 0;
        }

        public bool HasGainedSince(Moment earlier) { return new List<string>(Holdings.Keys).Exists(name => Held(name) > earlier.Held(name)); }

        public List<object> BuiltSince(Moment earlier)
        {
            return new List<object>(Buildings.Keys).FindAll(building => !earlier.Buildings.ContainsKey(building));
        }

        // Null if that was another milestone. In extra weeks only their stock may move.
        public long? WeeksSince(Moment earlier)
        {
            if (earlier == null || Between || !Stage.Is(earlier.Stage)) return null;
            long? weeks = Progress.WeeksSoFar - earlier.Progress.WeeksSoFar;
            return weeks == 0 && Progress.ExtraWeeks < earlier.Progress.ExtraWeeks ? 1 : weeks;
        }
    }

    // The game's own figures for its present milestone.
    sealed class Progress
    {
        public string Size;
        public double? Score, Target;
        public long? Index, EndlessIndex, WeeksLeft, WeeksAllowed, WeeksBeforeHeirlooms, ExtraWeeks;

        public long? WeeksSoFar { get { return WeeksAllowed - WeeksLeft; } }

        public override string ToString()
        {
            return Json.Text(new object[] { Size, Score, Target, Index, EndlessIndex, WeeksLeft, WeeksAllowed, ExtraWeeks });
        }
    }

    sealed class Purse
    {
        public long? Gold, Rerolls, Removes, Dismisses;

        // By a reward's kind. Null for one that is no counter.
        public long? this[string kind]
        {
            get { return kind == "Gold" ? Gold : kind == "Rerolls" ? Rerolls : kind == "Removes" ? Removes : kind == "Dismiss" ? Dismisses : null; }
        }

        public Purse Plus(Reward reward)
        {
            Func<string, long?> sum = kind => this[kind] + (reward != null && reward.Kind == kind ? (long?)reward.Amount : 0);
            return new Purse { Gold = sum("Gold"), Rerolls = sum("Rerolls"), Removes = sum("Removes"), Dismisses = sum("Dismiss") };
        }
    }

    // A milestone, or an endless round.
    sealed class Stage
    {
        public int Number; // from 1; all endless rounds share one
        public long? Round; // from 0, and null before the endless stage
        public double? Target;

        public bool Is(Stage other) { return other != null && Number == other.Number && Round == other.Round; }

        public bool Follows(Stage other) { return other.Round == null ? Number == other.Number + 1 : Round == other.Round + 1; }
    }

    enum WareKind { Blueprint, Heirloom, Consumable, Counter, Pack }

    // In the shop, in an open pack, or in the row of sealed ones.
    sealed class Ware
    {
        public object Widget;
        public string Name; // its tag's, or the GameItemType's of a counter or a sealed pack
        public WareKind Kind;
        public double Price;
        public bool HasSoldFlag;
        public Json Json;

        // A refresh may fill the same widget with something else.
        public bool Is(Ware other) { return ReferenceEquals(Widget, other.Widget) && Name == other.Name; }
    }
}
