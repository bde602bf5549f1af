// The host's commands for counters, milestones and unlocks.
using System.Linq;
using Entities;
using GameState;
using Interaction;
using Progression;
using UI;

static class RunCommands
{
    public static void Start()
    {
        ScoreController.current = new ScoreController { Rerolls = 2 };
        GameController.current = new GameController();
        MilestoneManager.current = new MilestoneManager { CurrentMilestoneIndex = 2 };
        MilestoneScreen.current = new MilestoneScreen();
        UnlockStateController.current = new UnlockStateController();
    }

    public static string Obey(string[] words)
    {
        ScoreController counters = ScoreController.current;
        GameController run = GameController.current;
        switch (words[0])
        {
            case "score": counters.SetScore(Host.Real(words[1])); break;
            case "gold": counters.purse = int.Parse(words[1]); break;
            case "rerolls": counters.Rerolls = int.Parse(words[1]); break;
            case "reroll": counters.Rerolls--; break;
            case "removes": counters.Removes = int.Parse(words[1]); break;
            case "dismisses": counters.Dismisses = int.Parse(words[1]); break;
            case "extra": counters.Rewinds = int.Parse(words[1]); break;
            case "enchant": counters.Enchant = (float)Host.Real(words[1]); break;
            case "weeks": run.WeeksRemaining = int.Parse(words[1]); break;
            case "first": run.FirstBuildingBuilt = words[1] == "built"; break;
            case "allow": run.Allow(int.Parse(words[1])); break;
            case "milestone": // its number, from 1, and its target
                MilestoneManager.current.CurrentMilestoneIndex = int.Parse(words[1]) - 1;
                run.Require(Host.Real(words[2]));
                break;
            case "retarget": // as a patch might: a milestone's number and its three targets
                var table = MilestoneConfigLookup.Instance.Milestones;
                var size = (CitySize)int.Parse(words[1]);
                table[table.FindIndex(row => row != null && row.CitySize == size)] = new Milestone(size, words.Skip(2).Select(int.Parse).ToArray());
                break;
            case "endless": MilestoneManager.current.EndlessIndex = int.Parse(words[1]); break;
            case "summary":
                MilestoneScreen.current.WaitingForClick = words[1] == "up";
                InteractionController.current.CurrentInteractionState = words[1] == "up" ? (object)new CompletingMilestone() : new Idle();
                break;
            case "rank": run.difficulty = (ProgressionRank)int.Parse(words[1]); break;
            case "unlock": UnlockStateController.current.earned.UnionWith(words.Skip(1).Select(Host.Named<GameMechanicUnlock>)); break;
            case "rare": run.lucky = words[1] == "on"; break;
            case "anywhere": BuildingController.current.SetCanPlaceNextBuildingAnywhere(words[1] == "on"); break;
            default: return ChoiceCommands.Obey(words);
        }
        return null;
    }
}
