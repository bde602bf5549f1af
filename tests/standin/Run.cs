// The stand-in's counters, milestones and unlocks. The targets are from misterwtheface-oss/cl-build-calc.
// With -define:HUGE, points are doubles, which go past a long's 9 x 10^18.
using System.Collections.Generic;
using System.Linq;
using Entities;
using Library;
#if HUGE
using Points = System.Double;
#else
using Points = System.Int64;
#endif

public enum CitySize { None, Start, Dwelling, Hamlet, Village, SmallTown, LargeTown, SmallCity, BigCity, CapitalCity, Metropolis }
public enum GameMechanicUnlock { None, Dismisses = 9, Endless, Skip = 13, GoldPerWeekEarly = 15, ChooseWhenToEndMilestone, Ranks }
public enum ProgressionRank { None = -1, Explorer, Villager, Yeoman, Citizen, Envoy, Consul, Ambassador, Governor, Chancellor, Viceroy, Regent }

namespace GameState
{
    public class ScoreController : MonoSingleton<ScoreController>
    {
        public int purse = 12;
        public Points Score { get; set; }
        public int Rerolls { get; set; }
        public int Rewinds { get; set; } = 1;
        public int Removes { get; set; }
        public int Dismisses { get; set; }
        public float Enchant { get; set; } = 1;
#if RENAMED
        public int Coins { get { return purse; } }
#else
        public int Money { get { return purse; } }
#endif
        public void SetScore(double points) { Score = (Points)points; }
    }

    public class GameController : MonoSingleton<GameController>
    {
        int _weeksAllowed = 8;
        public Points ScoreRequired = 5000000000;
        public int WeeksSoFar { get; set; }
        public int WeeksAllowed
        {
            get { return _weeksAllowed + ItemHeirloomController.Copies(GameTag.Hourglass) - ItemHeirloomController.Copies(GameTag.CrystalBall); }
        }
        public int WeeksRemaining { get { return WeeksAllowed - WeeksSoFar; } set { WeeksSoFar = WeeksAllowed - value; } }
        public bool FirstBuildingBuilt { get; set; }
        public ProgressionRank difficulty = ProgressionRank.None;
        public bool lucky;
#if GUESSED
        public ProgressionRank CurrentRank { get { return difficulty; } }
        public bool NextRollIsRare { get { return lucky; } }
#endif
        public void Require(double points) { ScoreRequired = (Points)points; }
        public void Allow(int weeks) { _weeksAllowed = weeks; }
    }

    public class Milestone
    {
        public CitySize CitySize;
        int _scoreRequiredToComplete { get; set; }
        public int ScoreRequiredToCompleteRankA { get; private set; }
        public int ScoreRequiredToCompleteRankB { get; private set; }

        public Milestone(CitySize size, params int[] targets)
        {
            CitySize = size;
            _scoreRequiredToComplete = targets[0];
            ScoreRequiredToCompleteRankA = targets[1];
            ScoreRequiredToCompleteRankB = targets[2];
        }
    }

    public class MilestoneConfigLookup
    {
        static readonly MilestoneConfigLookup only = new MilestoneConfigLookup();
        public static MilestoneConfigLookup Instance { get { return only; } }
        public List<Milestone> Milestones = new List<Milestone> {
            new Milestone(CitySize.Start, 500, 500, 500), new Milestone(CitySize.Dwelling, 900, 1100, 1200),
            new Milestone(CitySize.Hamlet, 1400, 1600, 1800), null, new Milestone(CitySize.Village, 2000, 2400, 3000),
            new Milestone(CitySize.SmallTown, 3000, 3800, 4500), new Milestone(CitySize.LargeTown, 4500, 5500, 6500),
            new Milestone(CitySize.SmallCity, 6500, 9000, 12000), new Milestone(CitySize.BigCity, 10000, 15000, 25000),
            new Milestone(CitySize.CapitalCity, 13000, 25000, 40000), new Milestone(CitySize.Metropolis, 18000, 35000, 60000),
        };
    }

    public class MilestoneManager : MonoSingleton<MilestoneManager>
    {
        public int CurrentMilestoneIndex { get; set; }
        public int EndlessIndex { get; set; }
#if GUESSED
        public long EndlessBase { get { return 50000; } }
#endif
        public Milestone CurrentMilestone
        {
            get { return MilestoneConfigLookup.Instance.Milestones.Where(row => row != null).ElementAt(CurrentMilestoneIndex); }
        }
        public void EndCurrentMilestoneEarly() { Trap.Sprung("EndCurrentMilestoneEarly"); }
    }
}

namespace Progression
{
    public class UnlockStateController : MonoSingleton<UnlockStateController>
    {
        public HashSet<GameMechanicUnlock> earned = new HashSet<GameMechanicUnlock>();
        public bool Unlock(GameMechanicUnlock mechanic) { return Trap.Sprung("Unlock"); }
        public bool SetUnlocked(GameMechanicUnlock mechanic) { return Trap.Sprung("SetUnlocked"); }
#if GUESSED
        public bool IsMechanicUnlocked(GameMechanicUnlock mechanic) { return earned.Contains(mechanic); }
#endif
    }
}
