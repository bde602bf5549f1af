using System;
using System.Collections;
using System.Collections.Generic;

namespace Combotui
{
    // The run's guilds, and those that can be chosen.
    static class Guilds
    {
        static readonly List<string> Open = new List<string> { "Agricultural", "Industrial", "Martial", "Commercial", "Civic", "Marine", "Frontier" };
        // No source names a banner's members.
        static readonly string[] Categories = { "Category", "GamePieceCategory", "Guild", "_category", "_gamePieceCategory", "_guild" };
        static readonly string[] Locks = { "IsLocked", "Locked", "_isLocked", "_locked" }, Keys = { "IsUnlocked", "Unlocked", "_isUnlocked", "_unlocked" };

        // No source names a getter, so they are those whose buildings can be drawn. Null for none.
        public static List<string> OfPool(Mirror game)
        {
            var behaviours = game.Get(game.Singleton("BuildingBehaviours"), "BuildingBehaviourDict") as IDictionary;
            List<object> tags = Mirror.Items(game.Get(game.Singleton("BuildingPool"), "GetCurrentlyDraftable"));
            return behaviours == null ? null : Among(tags.ConvertAll(tag => game.Get(behaviours[tag], "_majorCategory")), 1);
        }

        // Null when no pair can be read.
        public static List<string> OnBanners(Mirror game, List<object> banners)
        {
            List<object> unlocked = banners.FindAll(banner => !true.Equals(game.Guess(banner, Locks)) && !false.Equals(game.Guess(banner, Keys)));
            return game.Guessed("guildChoices", Among(unlocked.ConvertAll(banner => game.Guess(banner, Categories)), 2));
        }

        static List<string> Among(List<object> categories, int fewest)
        {
            List<string> names = Open.FindAll(name => categories.Exists(category => category is Enum && category.ToString() == name));
            return names.Count < fewest ? null : names;
        }
    }
}
