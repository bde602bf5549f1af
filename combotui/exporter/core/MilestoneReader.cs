using System;
using System.Collections.Generic;
using System.Reflection;

namespace Combotui
{
    // The milestone in state.json, with those that follow it.
    sealed class MilestoneReader
    {
        // A milestone is named for the size already reached, so the one named for the last size is the endless stage.
        const string LastSize = "CapitalCity", EndlessSize = "Metropolis";
        const int EndlessRoundsAhead = 3;
        // One for each band of ranks. The player's rank cannot be read, but the present target shows its band.
        static readonly string[] Targets = { "_scoreRequiredToComplete", "ScoreRequiredToCompleteRankA", "ScoreRequiredToCompleteRankB" };

        readonly Mirror game;
        // What the milestones seen so far leave possible. Early ones may have the same target in every band.
        List<string> bands = new List<string>(Targets);
        List<FieldInfo> weekFields;

        public MilestoneReader(Mirror game) { this.game = game; }

        public long? Index
        {
            get { return Mirror.Number(game.Get(game.Singleton("MilestoneManager"), "CurrentMilestoneIndex")); }
        }

        public void ForgetRun() { bands = new List<string>(Targets); }

        public Json Read()
        {
            object controller = game.Singleton("GameController"), manager = game.Singleton("MilestoneManager");
            object score = game.Singleton("ScoreController"), current = game.Get(manager, "CurrentMilestone");
            object target = game.Get(controller, "ScoreRequired") ?? game.Get(manager, "CurrentRequiredScore");
            string size = SizeOf(current);
            long? weeks = Mirror.Number(game.Get(controller, "WeeksRemaining")), round = Mirror.Number(game.Guess(manager, "EndlessIndex"));
            bool endless = size == EndlessSize || round > 0;
            if (!endless) Narrow(current, Mirror.Number(target), Mirror.Number(game.Guess(controller, "_weeksAllowed")));
            return new Json {
                { "index", Index }, { "name", size }, { "score", game.Get(score, "Score") }, { "target", target },
                { "weeksLeft", weeks < 0 ? 0 : weeks }, { "last", size == LastSize && !endless },
                { "upcoming", endless ? Doubling(Mirror.Number(target)) : Following(size) },
                { "extraWeeks", game.Guess(score, "Rewinds") }, { "endless", endless ? (object)Math.Max(0, round ?? 0) : null },
            };
        }

        string SizeOf(object milestone)
        {
            object size = game.Get(milestone, "CitySize");
            return size == null ? null : size.ToString();
        }

        // A value that fits nothing, as when an heirloom has changed it, rules nothing out.
        void Narrow(object current, long? target, long? weeksAllowed)
        {
            if (current == null) return;
            List<string> fitting = bands.FindAll(band => target != null && Mirror.Number(game.Guess(current, band)) == target);
            if (fitting.Count > 0) bands = fitting;
            List<FieldInfo> fields = (weekFields ?? new List<FieldInfo>(current.GetType().GetFields(Mirror.Declared)))
                .FindAll(field => field.FieldType == typeof(int) && Mirror.Number(field.GetValue(current)) == weeksAllowed);
            if (fields.Count > 0) weekFields = fields;
        }

        // Null unless every reading that is still possible gives the same.
        static long? Agreed(List<long?> readings)
        {
            return readings.Count > 0 && readings[0] > 0 && readings.TrueForAll(reading => reading == readings[0]) ? readings[0] : null;
        }

        // Null while a target is in doubt.
        List<Json> Following(string size)
        {
            if (game.TypeNamed("MilestoneConfigLookup", false) == null) return null;
            List<object> table = Mirror.Items(game.Guess(game.Singleton("MilestoneConfigLookup"), "Milestones"));
            int at = table.FindIndex(milestone => SizeOf(milestone) == size);
            if (at < 0) return null;
            var following = new List<Json>();
            foreach (object next in table.GetRange(at + 1, table.Count - at - 1))
            {
                if (SizeOf(next) == EndlessSize) break;
                long? target = Agreed(bands.ConvertAll(band => Mirror.Number(game.Guess(next, band))));
                if (target == null) return null;
                long? weeks = weekFields == null ? null : Agreed(weekFields.ConvertAll(field => Mirror.Number(field.GetValue(next))));
                following.Add(new Json { { "target", target }, { "weeks", weeks } });
            }
            return following;
        }

        static List<Json> Doubling(long? target)
        {
            if (target == null) return null;
            var rounds = new List<Json>();
            for (int ahead = 1; ahead <= EndlessRoundsAhead; ahead++) rounds.Add(new Json { { "target", target.Value * Math.Pow(2, ahead) } });
            return rounds;
        }
    }
}
