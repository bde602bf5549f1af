using System;
using System.Collections.Generic;

namespace Combotui
{
    // One run's milestone in state.json, with those that follow it.
    sealed class MilestoneReader
    {
        const int EndlessRoundsAhead = 3;

        readonly Ladder ladder;
        readonly Ranks ranks;
        readonly EndlessRounds endless;
        // The milestone that was last seen in play, and whether a screen that follows one has been reached since.
        Stage played;
        bool ended;
        // The allowance that a milestone began with, which an extra week may add to.
        Stage allowanceOf;
        long? allowance;

        public MilestoneReader(Mirror game, Ladder ladder, Ranks ranks, Memory memory)
        {
            this.ladder = ladder;
            this.ranks = ranks;
            endless = new EndlessRounds(game, ladder, ranks, memory);
        }

        public static Progress Progress(Mirror game)
        {
            object manager = game.Singleton("MilestoneManager"), controller = game.Singleton("GameController"), score = game.Singleton("ScoreController");
            return new Progress {
                Size = Convert.ToString(game.Get(game.Get(manager, "CurrentMilestone"), "CitySize")),
                Score = Mirror.Real(game.Get(score, "Score")),
                Target = Mirror.Real(game.Get(controller, "ScoreRequired") ?? game.Get(manager, "CurrentRequiredScore")),
                Index = Mirror.Number(game.Get(manager, "CurrentMilestoneIndex")), EndlessIndex = Mirror.Number(game.Guess(manager, "EndlessIndex")),
                WeeksLeft = Mirror.Number(game.Get(controller, "WeeksRemaining")), WeeksAllowed = Mirror.Number(game.Get(controller, "WeeksAllowed")),
                WeeksBeforeHeirlooms = Mirror.Number(game.Guess(controller, "_weeksAllowed")), ExtraWeeks = Mirror.Number(game.Guess(score, "Rewinds")),
            };
        }

        // Between milestones it is the one about to start. It sets the moment's stage. `owedPack` is whether a quest's reward is being opened.
        public Json Read(Moment now, bool owedPack)
        {
            Progress progress = now.Progress;
            Stage present = Present(now);
            bool scored = progress.Score != 0, met = progress.Score >= present.Target;
            if (now.InPlay)
            {
                // The first cards may be dealt before the shop opens, so they alone are not play.
                if (scored || progress.WeeksSoFar != 0) played = present;
                ended = false;
            }
            ended |= now.Phase == "packs" || now.Phase == "door" || now.Phase == "shop" || now.Phase == "quest";
            // No source says whether the game moves on before its shop or after, or when its target follows.
            bool oldTarget = played != null && present.Target == played.Target;
            bool movedOn = played == null ? !met : !present.Is(played) || !oldTarget;
            // These also open in mid-milestone, and a quest's pack does before the payout.
            bool opened = (now.Phase == "pack" || now.Phase == "guilds") && !owedPack;
            now.Between = ended || (opened && now.Offers.Count == 0 && (met || (movedOn && played != null && !scored)));
            if (!(movedOn && oldTarget)) ranks.Narrow(present);
            ranks.Update();
            now.Stage = !now.Between ? present : !movedOn ? Expected(After(present), now) : oldTarget ? Expected(present, now) : present;
            return Describe(now, FullWeeks(now));
        }

        Stage Present(Moment now)
        {
            int number = Ladder.NumberOf(now.Progress);
            // The size may stand still once the endless rounds are counted.
            bool beyond = number == Ladder.Last && now.Progress.EndlessIndex > 0 && now.Progress.Target > ladder.Target(number, ranks.Band);
            return number == Ladder.Endless || beyond ? endless.Present(now, played) : new Stage { Number = number, Target = now.Progress.Target };
        }

        static Stage After(Stage ended)
        {
            return new Stage { Number = Math.Min(Ladder.Endless, ended.Number + 1), Round = ended.Number == Ladder.Last ? 0 : ended.Round + 1 };
        }

        double TargetOf(Stage stage) { return stage.Round == null ? ladder.Target(stage.Number, ranks.Band) : endless.TargetOf(stage.Round.Value); }

        bool TargetIsKnown(Stage stage)
        {
            return stage.Round != null ? endless.FirstTargetIsKnown : ranks.BandIsKnown && ladder.Listed(stage.Number, ranks.Band) != null;
        }

        // For a milestone whose target the game does not show yet.
        Stage Expected(Stage stage, Moment now)
        {
            now.Assume("target", !TargetIsKnown(stage));
            return new Stage { Number = stage.Number, Round = stage.Round, Target = TargetOf(stage) };
        }

        // The game's table has no weeks. These hold what Hourglass and CrystalBall add or take, as the engine expects.
        long? FullWeeks(Moment now)
        {
            Progress progress = now.Progress;
            if (now.InPlay && !now.Stage.Is(allowanceOf))
            {
                allowanceOf = now.Stage;
                allowance = progress.WeeksBeforeHeirlooms;
            }
            long? weeks = progress.WeeksAllowed - Math.Max(0, progress.WeeksBeforeHeirlooms - allowance ?? 0);
            return weeks > 0 ? weeks : null;
        }

        Json Describe(Moment now, long? fullWeeks)
        {
            Stage stage = now.Stage;
            var later = new List<Stage>();
            for (Stage next = After(stage); stage.Round == null ? next.Round == null : later.Count < EndlessRoundsAhead; next = After(next)) later.Add(next);
            now.Assume("upcoming", !later.TrueForAll(TargetIsKnown));
            now.Assume("endlessTarget", !endless.FirstTargetIsKnown);
            Func<Stage, double?> targetOf = next => next.Round == null ? TargetOf(next) : stage.Target * Math.Pow(2, next.Round.Value - stage.Round.Value);
            long? weeksLeft = (now.Between ? fullWeeks : null) ?? now.Progress.WeeksLeft;
            return new Json {
                { "index", stage.Number }, { "name", Ladder.NameOf(stage) }, { "score", now.Between ? 0 : now.Progress.Score }, { "target", stage.Target },
                { "weeksLeft", weeksLeft < 0 ? 0 : weeksLeft }, { "last", stage.Number == Ladder.Last },
                { "upcoming", later.ConvertAll(next => new Json { { "target", targetOf(next) }, { "weeks", fullWeeks } }) },
                { "extraWeeks", now.Progress.ExtraWeeks }, { "endless", stage.Round }, { "endlessTarget", endless.FirstTarget },
                { "assumedRanks", stage.Round == null ? ranks.Assumed : null },
            };
        }
    }
}
