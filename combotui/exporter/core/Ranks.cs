using System;
using System.Collections.Generic;

namespace Combotui
{
    // The run's rank, or at least which of the three bands of ranks has its targets.
    sealed class Ranks
    {
        static readonly int[][] Bands = { new[] { 0, 1 }, new[] { 2, 6 }, new[] { 7, 10 } };
        // No source names the member or its holder.
        static readonly string[] Holders = { "GameController", "MilestoneManager", "UnlockStateController" };
        static readonly string[] Members = { "SelectedRank", "_selectedRank", "CurrentRank", "_currentRank", "Rank", "_rank" };

        readonly Mirror game;
        readonly Ladder ladder;
        readonly Memory memory;
        // What the targets seen so far leave possible. The first milestone's is the same in every band.
        List<int> possible = new List<int> { 0, 1, 2 };

        public Ranks(Mirror game, Ladder ladder, Memory memory)
        {
            this.game = game;
            this.ladder = ladder;
            this.memory = memory;
        }

        public long? Rank { get; private set; }

        public bool BandIsKnown { get { return Rank != null || possible.Count == 1; } }

        // In doubt, that of the last run, or else the hardest.
        public int Band
        {
            get
            {
                if (Rank != null) return BandOf(Rank.Value);
                int last = possible.FindIndex(band => band == memory.Recall("band"));
                return possible[last < 0 ? possible.Count - 1 : last];
            }
        }

        public int[] Assumed { get { return BandIsKnown ? null : Bands[Band]; } }

        public bool AboveTheFirst { get { return Rank > 0 || !possible.Contains(0); } }

        // A target that fits nothing rules nothing out.
        public void Narrow(Stage stage)
        {
            List<int> fitting = possible.FindAll(band => ladder.Target(stage.Number, band) == stage.Target);
            if (fitting.Count > 0 && stage.Round == null) possible = fitting;
        }

        public void Update()
        {
            long? read = Read();
            // One that the targets belie is something else, such as the highest rank held.
            Rank = game.Guessed("rank", read != null && possible.Contains(BandOf(read.Value)) ? read : null);
            if (BandIsKnown) memory.Keep("band", Band);
        }

        long? Read()
        {
            foreach (string holder in Holders)
            {
                object rank = game.Guess(game.Singleton(holder, false), Members);
                if (rank != null && rank.GetType().Name == "ProgressionRank" && BandOf(Mirror.Number(rank) ?? -1) >= 0) return Mirror.Number(rank);
            }
            return null;
        }

        static int BandOf(long rank) { return Array.FindIndex(Bands, band => band[0] <= rank && rank <= band[1]); }
    }
}
