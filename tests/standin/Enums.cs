// The enums that a set of rules decides. A stand-in that is built for a rules.json has its own instead of these.
public enum TileType { None, Ocean = 7, Grass = 9 }
public enum GameItemType
{
    None, Blueprint, Heirloom, BuildingUpgrade, CouncilVote, Potion, Remove = 7, Reroll, Dismiss, SmallHeirloomPack = 20, LargeHeirloomPack, SmallSpellPack,
}

namespace Entities
{
    public enum GameTag
    {
        None, Trees = 1, Barn = 106, HuntingLodge = 109, AppleOrchard = 117, AppleOrchardEmpty = 118, Inn = 140, Warehouse = 159, Wall = 170,
        Reliquary = 244, Obelisk = 265, Observatory = 300,
        Plow = 500, HousingMandate = 508, GemEmerald = 512, PocketWatch = 528, LookingGlass = 529, CrystalBall = 531, GoldenHorseshoe = 533,
        CoinBag = 534, BookFrontier = 541, Pontoon = 544,
        Hourglass = 546, RainbowFlag = 547, SlotMachine = 549, WeightedScale = 551, CheckeredFlag = 567, Disguise = 575, PiggyBank = 576, Mace = 577,
        Alembic = 598, Clover = 621, PhilosophersStone = 629, RabbitsFoot = 636,
        BsStatModRange = 702, BsStatModMult = 703, BsStatModCooldown = 704, BsRainbowPaint = 705, BsRedPaint = 708, BsGoldPaint = 709,
        BsWhitePaint = 712, BsSpectralPaint = 713, BsStatModActivationCount = 714, BsNegBlackPaint = 716, BsNegRange = 717,
        BsNegCooldown = 718, BsNegMult = 719, FavourFarmer = 804, FavourRanger = 806, FavourSpymaster = 815, SpellTrigger = 900,
        SpellMoveBuilding = 906, SpellPlaceAnywhere = 915, SpellNextRollIsRare = 916,
    }

    public enum GamePieceCategory
    {
        None, Agricultural, Marine, Civic, Arcane, Frontier = 13, Nature = 20, Husbandry = 25, Wild = 99, RandomCategory1, RandomCategory2,
    }
}
