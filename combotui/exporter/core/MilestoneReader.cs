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
        // The milestone that was last seen in play, and whether the shop has opened since.
        Stage played;
        bool shopped;

        sealed class Stage
        {
            public object Milestone;
            public string Size;
            public long? Index, Target, Round; // Round is null before the endless stage
        }

        public MilestoneReader(Mirror game) { this.game = game; }

        public long? Index
        {
            get { return Mirror.Number(game.Get(game.Singleton("MilestoneManager"), "CurrentMilestoneIndex")); }
        }

        public void ForgetRun()
        {
            bands = new List<string>(Targets);
            played = null;
            shopped = false;
        }

        // Between milestones it is the one about to start.
        public Json Read(string phase, bool cardsOffered)
        {
            object controller = game.Singleton("GameController"), score = game.Get(game.Singleton("ScoreController"), "Score");
            Stage now = Present();
            long? weeks = Mirror.Number(game.Get(controller, "WeeksRemaining"));
            bool scored = Mirror.Real(score) != 0;
            if (phase == "choosing" && cardsOffered)
            {
                // The first cards may be dealt before the shop opens, so they alone are not play.
                if (scored || weeks != Mirror.Number(game.Get(controller, "WeeksAllowed"))) played = now;
                shopped = false;
            }
            shopped |= phase == "shop";
            bool met = Mirror.Real(score) >= now.Target;
            // No source says whether the game moves on before its shop or after.
            bool movedOn = played == null ? !met : now.Index != played.Index || now.Round != played.Round || now.Target != played.Target;
            // Packs also open in mid-milestone.
            if (shopped || (phase == "pack" && !cardsOffered && (met || (movedOn && played != null && !scored))))
            {
                Stage next = movedOn ? Begun(now) : After(now);
                return Describe(next, 0, FullWeeks(next, controller) ?? weeks);
            }
            if (now.Round == null) Narrow(now.Milestone, now.Target, Mirror.Number(game.Guess(controller, "_weeksAllowed")));
            return Describe(now, score, weeks);
        }

        Stage Present()
        {
            object manager = game.Singleton("MilestoneManager"), current = game.Get(manager, "CurrentMilestone");
            object target = game.Get(game.Singleton("GameController"), "ScoreRequired") ?? game.Get(manager, "CurrentRequiredScore");
            string size = SizeOf(current);
            long round = Math.Max(0, Mirror.Number(game.Guess(manager, "EndlessIndex")) ?? 0);
            return new Stage {
                Milestone = current, Size = size, Index = Index, Target = Mirror.Number(target),
                Round = size == EndlessSize || round > 0 ? round : (long?)null,
            };
        }

        Json Describe(Stage stage, object score, long? weeks)
        {
            return new Json {
                { "index", stage.Index }, { "name", stage.Size }, { "score", score }, { "target", stage.Target },
                { "weeksLeft", weeks < 0 ? 0 : weeks }, { "last", stage.Size == LastSize && stage.Round == null },
                { "upcoming", stage.Round != null ? Doubling(stage.Target) : Following(stage.Size) },
                { "extraWeeks", game.Guess(game.Singleton("ScoreController"), "Rewinds") }, { "endless", stage.Round },
            };
        }

        // The game has moved on, though its target may still be the old one.
        Stage Begun(Stage now)
        {
            if (played != null && now.Target == played.Target) now.Target = LikelyTarget(now, played.Target);
            else if (now.Round == null) Narrow(now.Milestone, now.Target, null);
            return now;
        }

        Stage After(Stage ended)
        {
            var next = new Stage { Milestone = ended.Milestone, Size = ended.Size, Index = ended.Index, Round = ended.Round + 1 };
            if (ended.Round == null)
            {
                List<object> later = Later(ended.Size);
                next.Milestone = later == null || later.Count == 0 ? null : later[0];
                next.Size = ended.Size == LastSize ? EndlessSize : SizeOf(next.Milestone);
                next.Round = next.Size == EndlessSize ? 0 : (long?)null;
                next.Index++;
            }
            next.Target = LikelyTarget(next, ended.Target);
            return next;
        }

        // A state must have a target, so doubt gives the lowest that is possible.
        long? LikelyTarget(Stage stage, long? before)
        {
            long? listed = stage.Round == null ? Mirror.Number(game.Guess(stage.Milestone, bands[0]))
                : stage.Round == 0 ? Mirror.Number(game.Guess(game.Singleton("MilestoneManager"), "EndlessBase")) : null;
            return listed > 0 ? listed : stage.Round == null ? before : before * 2;
        }

        // With what Hourglass and CrystalBall add or take, as in play. Failing the table, as many as the last one had.
        long? FullWeeks(Stage stage, object controller)
        {
            long? allowed = Mirror.Number(game.Get(controller, "WeeksAllowed"));
            long added = allowed - Mirror.Number(game.Guess(controller, "_weeksAllowed")) ?? 0;
            return ListedWeeks(stage.Milestone) + added ?? allowed;
        }

        long? ListedWeeks(object milestone)
        {
            return weekFields == null || milestone == null ? null : Agreed(weekFields.ConvertAll(field => Mirror.Number(field.GetValue(milestone))));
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

        // The rest of the game's table.
        List<object> Later(string size)
        {
            if (size == null || game.TypeNamed("MilestoneConfigLookup", false) == null) return null;
            List<object> table = Mirror.Items(game.Guess(game.Singleton("MilestoneConfigLookup"), "Milestones"));
            int at = table.FindIndex(milestone => SizeOf(milestone) == size);
            return at < 0 ? null : table.GetRange(at + 1, table.Count - at - 1);
        }

        // Null while a target is in doubt.
        List<Json> Following(string size)
        {
            List<object> later = Later(size);
            if (later == null) return null;
            var following = new List<Json>();
            foreach (object next in later)
            {
                if (SizeOf(next) == EndlessSize) break;
                long? target = Agreed(bands.ConvertAll(band => Mirror.Number(game.Guess(next, band))));
                if (target == null) return null;
                following.Add(new Json { { "target", target }, { "weeks", ListedWeeks(next) } });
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
