using System;
using System.Reflection;

namespace Combotui
{
    // Whether the player may skip a card and choose when a milestone ends. Both are earned across runs.
    sealed class Unlocks
    {
        readonly Mirror game;
        readonly Memory memory;
        // What this run has shown. It outweighs the unlock, since an option can end milestones all the same.
        bool? chooses;

        public Unlocks(Mirror game, Memory memory)
        {
            this.game = game;
            this.memory = memory;
        }

        // Null when the game cannot be asked.
        public bool? Read(string mechanic)
        {
            object controller = game.Singleton("UnlockStateController", false), which = game.Guess(game.TypeNamed("GameMechanicUnlock", false), mechanic);
            MethodInfo query = controller == null || which == null ? null : Query(controller.GetType(), which.GetType());
            return game.Guessed("unlocks", query == null ? null : game.Attempt(controller, query.Name, which) as bool?);
        }

        // No source names it, so it is known by its shape, and by a name that can only be a question.
        static MethodInfo Query(Type controller, Type mechanic)
        {
            MethodInfo plainest = null;
            foreach (MethodInfo method in controller.GetMethods(Mirror.Declared))
            {
                ParameterInfo[] parameters = method.GetParameters();
                bool asks = (method.Name.StartsWith("Is", StringComparison.Ordinal) || method.Name.StartsWith("Has", StringComparison.Ordinal))
                    && method.Name.Contains("Unlocked") && method.ReturnType == typeof(bool) && parameters.Length == 1 && parameters[0].ParameterType == mechanic;
                if (asks && (plainest == null || method.Name.Length < plainest.Name.Length)) plainest = method;
            }
            return plainest;
        }

        public void SawSkip(Moment now, long gold)
        {
            if (now.Stage.Number < Ladder.Hamlet) return;
            memory.Keep("skips", true);
            memory.Measure("skipGold", Math.Max(0, gold));
        }

        public void SawWhetherThePlayerChooses(bool does)
        {
            chooses = does;
            memory.Keep("finishes", does);
        }

        public void AddTo(Json state, Moment now, Ranks ranks)
        {
            // No source gives the order of the unlocks, so any late one is taken as a sign of the rest.
            if (now.Purse.Dismisses > 0 || ranks.AboveTheFirst || now.Stage.Round != null || chooses == true) memory.Keep("seasoned", true);
            bool seasoned = memory.Holds("seasoned") == true;

            bool? skips = Read("Skip") ?? memory.Holds("skips");
            if (now.Stage.Number < Ladder.Hamlet) skips = false;
            now.Assume("canSkip", skips == null);
            state.Add("canSkip", skips ?? seasoned);
            double? gold = skips ?? seasoned ? memory.Recall("skipGold") : null;
            now.Assume("skipGold", (skips ?? seasoned) && !memory.IsSure("skipGold"));
            state.Add("skipGold", gold);

            bool? unlocked = Read("ChooseWhenToEndMilestone"), before = memory.Holds("finishes");
            // What was locked in an earlier run may have been earned since.
            bool? finishes = unlocked == false ? false : chooses ?? unlocked ?? (before == true ? before : null);
            now.Assume("canFinish", finishes == null);
            state.Add("canFinish", finishes ?? before ?? (seasoned || (now.InPlay && now.Met)));
        }
    }
}
