using System;
using System.Collections.Generic;

namespace Combotui
{
    // The screens on which one of a row is chosen: guilds, sealed packs and quests.
    sealed class ChoiceReader
    {
        // Two banners or fewer offer no choice, and may only show the run's guilds.
        const int FewestBanners = 3;
        // No source names these members.
        static readonly string[] PackData = { "PackData", "Data", "_packData", "_data" };
        static readonly string[] PackTypes = { "PackType", "ItemType", "GameItemType", "_packType", "_itemType", "_type" };

        readonly Mirror game;
        readonly SceneSearch banners, row, buttons;
        // The banners and packs of the last poll, and those that have turned out to be no choice.
        List<object> shown = new List<object>(), scenery = new List<object>();
        object lastDoing;

        public ChoiceReader(Mirror game)
        {
            this.game = game;
            Predicate<object> onShow = widget => Mirror.Alive(widget) != null && !false.Equals(game.Get(widget, "isActiveAndEnabled"));
            banners = new SceneSearch(game, "CategoryBanner", onShow);
            row = new SceneSearch(game, "StartOfMilestonePack", onShow);
            buttons = new SceneSearch(game, "CouncilQuestOptionButton", onShow);
        }

        // A choice would have kept the player from the cards.
        public void CardPickedUp() { scenery = shown; }

        // Gives the phase, which is `shopping` if none of these is in front, and adds what is on offer to the moment.
        public string Read(object doing, string shopping, Moment now)
        {
            if (!ReferenceEquals(doing, lastDoing))
                foreach (SceneSearch search in new[] { banners, row, buttons }) search.Forget();
            lastDoing = doing;
            // No mod is built against the banner, so its absence is no fault.
            List<object> guilds = game.Guessed("guildScreen", game.TypeNamed("CategoryBanner", false)) == null ? new List<object>() : banners.Find();
            List<object> packs = row.Find();
            shown = new List<object>(guilds);
            shown.AddRange(packs);
            Predicate<object> isChoice = widget => !scenery.Contains(widget);

            // The Politician's vote reopens the guilds wherever it is cast.
            if (guilds.FindAll(isChoice).Count >= FewestBanners)
            {
                now.Wares.Clear();
                now.GuildChoices = Guilds.OnBanners(game, guilds);
                return "guilds";
            }
            if (shopping != null) return shopping;
            if (doing != null && doing.GetType().Name == "SelectingQuest") return ReadQuests(now);
            now.Packs.AddRange(packs.FindAll(isChoice).ConvertAll(Sealed));
            return now.Packs.Count > 0 ? "packs" : null;
        }

        string ReadQuests(Moment now)
        {
            now.Quests.AddRange(buttons.Find().ConvertAll(button => Quest.Read(game, game.Get(button, "Quest"))).FindAll(quest => quest != null));
            if (now.Quests.Count == 0)
            {
                // They may come into view at any moment.
                buttons.Forget();
                return "menu";
            }
            double? price = Mirror.Real(game.Guess(game.Singleton("QuestSelectionPanel", false), "_currentRerollCost"));
            now.RedrawPrice = game.Guessed("quests.redrawPrice", price >= 0 ? price : null);
            return "quest";
        }

        Ware Sealed(object widget)
        {
            object type = game.Guess(widget, PackTypes) as Enum ?? game.Guess(game.Guess(widget, PackData), PackTypes) as Enum;
            string name = game.Guessed("packs", type != null && type.ToString().Contains("Pack") ? type.ToString() : null) ?? PackSizes.Unknown;
            return new Ware { Widget = widget, Name = name, Kind = WareKind.Pack, Json = new Json { { "tag", name } } };
        }
    }
}
