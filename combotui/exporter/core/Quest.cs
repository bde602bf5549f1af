using System;

namespace Combotui
{
    // A quest, held or on offer, as far as it can be read.
    sealed class Quest
    {
        // No source names either member.
        static readonly string[] Amounts = {
            "TargetAmount", "AmountRequired", "RequiredAmount", "TargetCount", "Amount", "_targetAmount", "_amountRequired", "_requiredAmount",
        };
        static readonly string[] Counts = { "CurrentAmount", "CurrentProgress", "CurrentCount", "Progress", "_currentAmount", "_currentProgress", "_progress" };

        public object Source;
        public Reward Reward;
        public bool Completed, Claimed; // a reward that is waived is claimed too
        public bool AmountIsMadeUp;
        string kind;
        object category;
        double? amount, progress;

        // The game's own object, or null.
        public static object Current(Mirror game)
        {
            return game.Attempt(game.Singleton("CouncilQuestController", false), "CurrentQuest")
                ?? Mirror.Items(game.Guess(game.Singleton("CouncilQuestTextArea", false), "_currentQuests")).Find(quest => true);
        }

        public static Quest Held(Mirror game)
        {
            Quest quest = Read(game, Current(game));
            if (quest == null) return null;
            double? count = Mirror.Real(game.Guess(quest.Source, Counts));
            quest.progress = game.Guessed("quest.progress", count >= 0 ? count : null);
            if (true.Equals(game.Get(quest.Source, "Completed"))) quest.Complete();
            return quest;
        }

        public static Quest Read(Mirror game, object source)
        {
            var type = game.Get(source, "Type") as Enum;
            if (type == null) return null;
            string name = type.ToString();
            object reward = game.Get(source, "QuestReward"), category = name.Contains("Category") ? game.Get(source, "TargetCategory") : null;
            double? amount = Mirror.Real(game.Guess(source, Amounts));
            return new Quest {
                Source = source, Reward = Reward.Read(game, reward, game.Get(reward, "RewardType")), Claimed = true.Equals(game.Get(reward, "RewardClaimed")),
                // Only the text key of the reroll quest is known.
                kind = name.Contains("Reroll") ? "RerollTimes" : name,
                category = Mirror.IsTag(category) ? category : null, amount = game.Guessed("quest.amount", amount > 0 ? amount : null),
            };
        }

        // The state says that a quest is met only by these two figures.
        void Complete()
        {
            Completed = true;
            AmountIsMadeUp = amount == null;
            amount = amount ?? Math.Max(1, progress ?? 0);
            progress = Math.Max(amount.Value, progress ?? 0);
        }

        public Json Describe(double? rememberedReward = null)
        {
            return new Json {
                { "kind", kind }, { "category", category }, { "amount", amount }, { "progress", progress },
                { "reward", Reward.Describe(rememberedReward) }, { "claimed", Claimed ? (object)true : null },
            };
        }
    }
}
