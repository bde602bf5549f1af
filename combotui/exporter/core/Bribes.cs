namespace Combotui
{
    // What the Spymaster asks for ending a milestone at once. It doubles with each bribe in a run.
    sealed class Bribes
    {
        public const int VotesNeeded = 4;
        // No source names the member or its holder.
        static readonly string[] Holders = { "CouncilFavour", "MilestoneManager", "GameController" };
        static readonly string[] Members = { "BribeCost", "CurrentBribeCost", "BribePrice", "_bribeCost", "_currentBribeCost" };

        double next = 20; // assumed

        public static double? Read(Mirror game)
        {
            double? price = null;
            foreach (string holder in Holders) price = price ?? Mirror.Real(game.Guess(game.Singleton(holder, false), Members));
            return game.Guessed("bribePrice", price > 0 ? price : null);
        }

        public void Saw(long paid) { next = 2.0 * paid; }

        public void AddTo(Json state, Moment now)
        {
            if (!now.MayBribe) return;
            now.Assume("bribePrice", now.BribePrice == null);
            state.Add("bribePrice", now.BribePrice ?? next);
        }
    }
}
