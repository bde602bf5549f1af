namespace Combotui
{
    // What a potion has promised and not yet given. The game's own flag is read if a guess at its name is right.
    sealed class Boon
    {
        readonly Mirror game;
        readonly string field, potion;
        readonly string[] holders, flags;
        bool waiting;

        Boon(Mirror game, string field, string potion, string[] holders, params string[] flags)
        {
            this.game = game;
            this.field = field;
            this.potion = potion;
            this.holders = holders;
            this.flags = flags;
        }

        public static Boon RareDraw(Mirror game)
        {
            return new Boon(game, "rareDraw", "SpellNextRollIsRare", new[] { "BuildingChoiceBar", "BuildingPool", "GameController" },
                "NextRollIsRare", "_nextRollIsRare");
        }

        // The names follow that of its setter, which is known.
        public static Boon PlaceAnywhere(Mirror game)
        {
            return new Boon(game, "placeAnywhere", "SpellPlaceAnywhere", new[] { "BuildingController" },
                "CanPlaceNextBuildingAnywhere", "_canPlaceNextBuildingAnywhere");
        }

        public bool? Flag
        {
            get
            {
                foreach (string holder in holders)
                {
                    var flag = game.Guess(game.Singleton(holder), flags) as bool?;
                    if (flag != null) return flag;
                }
                return null;
            }
        }

        // `granted` is by something other than the potion.
        public void AddTo(Json state, Moment before, Moment now, bool granted, bool given)
        {
            // A potion that left the hand as gold came in was sold.
            granted |= before != null && now.Held(potion) < before.Held(potion) && (given || !(now.Purse.Gold > before.Purse.Gold));
            waiting = (waiting || granted) && !given;
            bool? flag = game.Guessed(field, Flag, granted);
            now.Assume(field, flag == null && waiting);
            if (flag ?? waiting) state.Add(field, true);
        }
    }
}
