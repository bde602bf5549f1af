// The host's commands for guilds, sealed packs, quests and prices. A quest is KIND:AMOUNT[:CATEGORY]/PRIZE[:SIZE or :TAG].
// With no arguments, `banners`, `row`, `quests` and `quest` take theirs away.
using System.Collections.Generic;
using System.Linq;
using Entities;
using Interaction;
using Quests;
using UI;
using UI.Quests;
using UI.Shop;
using UI.StartingSelectScreen;

static class ChoiceCommands
{
    public static void Start()
    {
        CouncilQuestController.current = new CouncilQuestController();
        CouncilQuestTextArea.current = new CouncilQuestTextArea();
        QuestSelectionPanel.current = new QuestSelectionPanel();
    }

    static List<CouncilQuest> Held { get { return CouncilQuestTextArea.current._currentQuests; } }

    public static string Obey(string[] words)
    {
        IEnumerable<string> rest = words.Skip(1);
        switch (words[0])
        {
            case "banners": // a locked guild ends in -
                Show(rest.Select(name => new CategoryBanner { emblem = Host.Named<GamePieceCategory>(name.TrimEnd('-')), barred = name.EndsWith("-") }));
                break;
            case "row": Show(rest.Select(name => new StartOfMilestonePack { _packType = Host.Named<GameItemType>(name) })); break;
            case "quests":
                Show(rest.Select(quest => new CouncilQuestOptionButton { Quest = Parse(quest) }));
                InteractionController.current.CurrentInteractionState = rest.Any() ? (object)new SelectingQuest() : new Idle();
                break;
            case "quest":
                Held.Clear();
                Held.AddRange(rest.Select(Parse));
                break;
            case "progress": Held[0].done = int.Parse(words[1]); break;
            case "complete": Held[0].Completed = true; break;
            case "claim": Held[0].QuestReward.RewardClaimed = true; break;
            case "prize": ShopPanel.current.Exterior.Offer(new SkipPrize { prize = Host.Named<Prize>(words[1]), size = int.Parse(words[2]) }); break;
            case "redraw": QuestSelectionPanel.current.Charge(int.Parse(words[1])); break;
            case "refresh": ShopPanel.current.refresh = int.Parse(words[1]); break;
            case "bribe": CouncilFavour.current.bribe = int.Parse(words[1]); break;
            default: return ItemCommands.Obey(words);
        }
        return null;
    }

    static void Show<T>(IEnumerable<T> widgets) where T : UnityEngine.MonoBehaviour
    {
        foreach (T old in UnityEngine.Object.everything.OfType<T>()) old.active = false;
        UnityEngine.Object.everything.AddRange(widgets);
    }

    static CouncilQuest Parse(string quest)
    {
        string[] task = quest.Split('/')[0].Split(':'), prize = quest.Split('/')[1].Split(':');
        var reward = new QuestPrize { RewardType = Host.Named<Prize>(prize[0]) };
        if (prize.Length > 1 && !int.TryParse(prize[1], out reward.size)) reward.RewardTag = Host.Tag(prize[1]);
        return new CouncilQuest {
            Type = Host.Named<CouncilQuestType>(task[0]), needed = int.Parse(task[1]), QuestReward = reward,
            // A kind that has no use for a category may still hold one.
            TargetCategory = task.Length > 2 ? Host.Named<GamePieceCategory>(task[2]) : GamePieceCategory.Frontier,
        };
    }
}
