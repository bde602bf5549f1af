using System;
using System.Collections.Generic;

namespace Combotui
{
    // Works out what has been bought, or taken from a pack. The game leaves it on show, with a mark that no source names.
    // The gold and the goods may change hands in different moments.
    sealed class Purchases
    {
        List<Ware> shelf = new List<Ware>(), options = new List<Ware>();
        readonly List<Ware> sold = new List<Ware>();
        // For each payment that nothing has arrived for, the wares at that price. All are withheld until something does.
        readonly List<List<Ware>> payments = new List<List<Ware>>();
        List<Ware> lastPayment;
        // What has just been spent and is not accounted for. Below zero, the goods came first.
        double spent;

        // The shop's packs that the one just opened may be.
        public List<Ware> OpenedPacks { get; private set; }

        // What can still be had.
        public List<Ware> OnSale(Moment before, Moment now)
        {
            OpenedPacks = new List<Ware>();
            if (before == null || (now.Phase != "shop" && !now.Interrupts))
            {
                foreach (List<Ware> wares in new[] { shelf, options, sold }) wares.Clear();
                payments.Clear();
                spent = 0;
            }
            else Account(before, now);
            if (now.Phase == "shop") shelf = new List<Ware>(now.Wares);
            if (now.Phase == "pack") options = new List<Ware>(now.Wares);
            return now.Wares.FindAll(ware => ware.HasSoldFlag || !(sold.Exists(ware.Is) || PaymentFor(ware) != null));
        }

        void Account(Moment before, Moment now)
        {
            spent = Math.Max(0, Math.Min(0, spent) + (before.Purse.Gold - now.Purse.Gold ?? 0));
            // Until then, what arrives may still be the last pack's.
            if (spent > 0 && now.Phase != "pack") options.Clear();
            Predicate<Ware> hasLeft = ware => now.Phase == "shop" && !now.Wares.Exists(ware.Is);
            foreach (string name in now.Holdings.Keys)
                for (long gained = now.Held(name) - before.Held(name); gained > 0; gained--)
                {
                    List<Ware> alike = Unsold(options).FindAll(ware => ware.Name == name);
                    if (alike.Count == 0) alike = Unsold(shelf).FindAll(ware => ware.Name == name);
                    if (alike.Count == 0) break;
                    Ware bought = alike.Find(hasLeft) ?? alike.Find(IsPaidFor) ?? alike[0];
                    Sell(bought);
                    // One purchase may bring several of these.
                    if (bought.Kind == WareKind.Blueprint || bought.Kind == WareKind.Counter) break;
                }
            foreach (Ware ware in Unsold(shelf).FindAll(hasLeft))
                if (IsPaidFor(ware)) Sell(ware);
            if (now.Phase == "pack" && before.Phase != "pack" && before.Phase != "guilds") SellOpenedPack();
            lastPayment = spent > 0 ? Unsold(shelf).FindAll(ware => ware.Price == spent && ware.Kind != WareKind.Counter) : null;
            if (lastPayment != null) payments.Add(lastPayment);
        }

        // Two at one price cannot be told apart, so both go.
        void SellOpenedPack()
        {
            Predicate<Ware> isPack = ware => ware.Kind == WareKind.Pack;
            List<Ware> packs = spent <= 0 && lastPayment != null ? lastPayment.FindAll(isPack) : new List<Ware>();
            if (packs.Count == 0) packs = Unsold(shelf).FindAll(ware => isPack(ware) && ware.Price == Math.Max(0, spent));
            if (packs.Count > 0) Sell(packs[0]);
            sold.AddRange(packs);
            OpenedPacks = packs;
        }

        List<Ware> Unsold(List<Ware> wares) { return wares.FindAll(ware => !sold.Exists(ware.Is)); }

        List<Ware> PaymentFor(Ware ware) { return payments.FindLast(wares => wares.Exists(ware.Is)); }

        bool IsPaidFor(Ware ware) { return ware.Price == spent || PaymentFor(ware) != null; }

        void Sell(Ware ware)
        {
            if (spent >= ware.Price || !payments.Remove(PaymentFor(ware))) spent -= ware.Price;
            // Counters can be bought again.
            if (ware.Kind != WareKind.Counter) sold.Add(ware);
        }
    }
}
