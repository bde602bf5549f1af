using System;
using System.Collections.Generic;

namespace Combotui
{
    // One run's packs, doors and shops in state.json.
    sealed class Shopping
    {
        const int FirstRefresh = 5; // as players report

        readonly Memory memory;
        readonly Purchases purchases = new Purchases();
        readonly PackSizes packs;
        readonly PassReward passReward;
        readonly Redraws refreshes;
        // The last phase that a pack, or the choice of guilds, can have opened from.
        string screen;

        public Shopping(Memory memory)
        {
            this.memory = memory;
            packs = new PackSizes(memory);
            passReward = new PassReward(memory);
            refreshes = new Redraws(memory, "shop", FirstRefresh);
        }

        public void AddTo(Json state, Moment before, Moment now)
        {
            List<Ware> wares = purchases.OnSale(before, now);
            List<Ware> cards = now.Wares.FindAll(ware => ware.Kind != WareKind.Pack && ware.Kind != WareKind.Counter);
            packs.Watch(before, now, purchases.OpenedPacks);
            refreshes.Watch(before, now, cards.ConvertAll(card => (object)Tuple.Create(card.Widget, card.Name)));
            passReward.AddTo(state, now);
            if (!now.Interrupts) screen = now.Phase;

            if (now.Phase == "packs") state.Add("packs", now.Packs.ConvertAll(packs.Describe));
            if (now.Phase == "door") state.Add("shopCards", memory.Recall("shopCards"));
            if (now.Phase == "shop" || now.Phase == "pack") state.Add("shop", wares.ConvertAll(packs.Describe));
            if (now.Phase == "pack" || now.Phase == "guilds") state.Add("resumes", Resumes(now));
            if (now.Phase != "shop") return;
            refreshes.AddTo(state, now);
            if (refreshes.Drawn > 0) memory.Keep("shopCards", refreshes.Drawn);
        }

        // Null for the guilds that open a run.
        string Resumes(Moment now)
        {
            if (now.Phase == "guilds" && screen == null && !now.Between && now.Progress.Score == 0) return null;
            if (!now.Between) return now.Offers.Count > 0 ? "choosing" : "menu";
            // With its reward taken, the door is behind the player.
            if (screen == "door" && now.PassReward == null) return "menu";
            return screen == "shop" || screen == "quest" ? screen : "door";
        }
    }
}
