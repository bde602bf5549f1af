using System;
using System.Collections.Generic;

namespace Combotui
{
    // The table of milestones, numbered from 1: the game's own, or failing that the published one.
    sealed class Ladder
    {
        // A row bears the size already reached, and the game shows the goal. So the last size is the endless stage.
        static readonly string[] Sizes = {
            "Start", "Dwelling", "Hamlet", "Village", "SmallTown", "LargeTown", "SmallCity", "BigCity", "CapitalCity", "Metropolis",
        };
        static readonly string[] Goals = {
            "Isolated Dwelling", "Tiny Hamlet", "Quaint Village", "Small Town", "Large Town", "Small City", "Big City", "Capital City",
            "Metropolis", "Metropolis",
        };
        // One for each band of ranks. The numbers are from misterwtheface-oss/cl-build-calc.
        static readonly string[] Columns = { "_scoreRequiredToComplete", "ScoreRequiredToCompleteRankA", "ScoreRequiredToCompleteRankB" };
        static readonly int[,] Published = {
            { 500, 900, 1400, 2000, 3000, 4500, 6500, 10000, 13000, 18000 },
            { 500, 1100, 1600, 2400, 3800, 5500, 9000, 15000, 25000, 35000 },
            { 500, 1200, 1800, 3000, 4500, 6500, 12000, 25000, 40000, 60000 },
        };

        public const int Hamlet = 3, Last = 9, Endless = 10;

        readonly Mirror game;

        public Ladder(Mirror game) { this.game = game; }

        // A size that we do not know goes by the game's index, which is taken to count from 0.
        public static int NumberOf(Progress progress)
        {
            int number = Array.IndexOf(Sizes, progress.Size) + 1;
            return number > 0 ? number : (int)Math.Max(1, Math.Min(Endless, progress.Index + 1 ?? 1));
        }

        public static string NameOf(Stage stage) { return Goals[stage.Number - 1] + (stage.Round == null ? "" : " " + (stage.Round + 1)); }

        // Null where the game's table does not give it.
        public double? Listed(int number, int band)
        {
            List<object> rows = Mirror.Items(game.Get(game.Singleton("MilestoneConfigLookup"), "Milestones"));
            object row = rows.Find(milestone => Convert.ToString(game.Get(milestone, "CitySize")) == Sizes[number - 1]);
            double? target = Mirror.Real(game.Get(row, Columns[band]));
            return target > 0 ? target : null;
        }

        public double Target(int number, int band) { return Listed(number, band) ?? Published[band, number - 1]; }
    }
}
