using System;

namespace Combotui
{
    // Which endless round it is, and the first one's target. Each doubles the last.
    sealed class EndlessRounds
    {
        readonly Mirror game;
        readonly Ladder ladder;
        readonly Ranks ranks;
        readonly Memory memory;
        double? seenFirst; // in this run

        public EndlessRounds(Mirror game, Ladder ladder, Ranks ranks, Memory memory)
        {
            this.game = game;
            this.ladder = ladder;
            this.ranks = ranks;
            this.memory = memory;
        }

        // No source says whether the game counts from 0 or from 1.
        double FirstIndex { get { return Math.Min(1, memory.Recall("firstEndlessIndex") ?? 0); } }

        double? ReadFirst
        {
            get
            {
                double? read = Mirror.Real(game.Guess(game.Singleton("MilestoneManager"), "EndlessBase"));
                return game.Guessed("milestone.endlessTarget", read > 0 ? read * Math.Pow(2, FirstIndex) : null);
            }
        }

        double? RememberedFirst
        {
            get
            {
                double? target = memory.Recall("endlessTarget." + ranks.Band);
                return target > 0 ? target : null;
            }
        }

        public double FirstTarget
        {
            get
            {
                double? read = ReadFirst;
                return seenFirst ?? read ?? RememberedFirst ?? ladder.Target(Ladder.Endless, ranks.Band);
            }
        }

        public bool FirstTargetIsKnown { get { return (seenFirst ?? ReadFirst ?? (ranks.BandIsKnown ? RememberedFirst : null)) != null; } }

        public double TargetOf(long round) { return FirstTarget * Math.Pow(2, round); }

        // `played` is the milestone that was last seen in play.
        public Stage Present(Moment now, Stage played)
        {
            long? index = game.Guessed("milestone.endless", now.Progress.EndlessIndex);
            // Past 9 x 10^18 the game's own figure wraps.
            double? target = now.Progress.Target > 0 ? now.Progress.Target : null;
            bool first = played != null && played.Number == Ladder.Last && !(index > 1);
            if (first && target != null && target != played.Target)
            {
                seenFirst = target;
                if (index != null) memory.Keep("firstEndlessIndex", index == 1);
                if (ranks.BandIsKnown) memory.Keep("endlessTarget." + ranks.Band, target.Value);
            }
            double counted = index - FirstIndex ?? Math.Round(Math.Log((target ?? FirstTarget) / FirstTarget, 2));
            long round = first ? 0 : (long)Math.Max(0, counted);
            now.Assume("endless", index == null && !first && !FirstTargetIsKnown);
            if (now.InPlay && index != null && !first) seenFirst = seenFirst ?? target / Math.Pow(2, round);
            return new Stage { Number = Ladder.Endless, Round = round, Target = target ?? TargetOf(round) };
        }
    }
}
