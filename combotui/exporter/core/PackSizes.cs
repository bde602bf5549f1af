using System;
using System.Collections.Generic;

namespace Combotui
{
    // How many options each sealed pack shows. No source says, so it is what that pack showed when last opened.
    sealed class PackSizes
    {
        public const string Unknown = "UnknownPack";

        readonly Memory memory;
        List<Ware> row = new List<Ware>();
        // The packs that the open one may be, and the most options that it has shown.
        List<Ware> opened = new List<Ware>();
        int most;

        public PackSizes(Memory memory) { this.memory = memory; }

        // `bought` has the shop's packs that this moment's may be.
        public void Watch(Moment before, Moment now, List<Ware> bought)
        {
            if (now.Phase != "pack")
            {
                opened = new List<Ware>();
                if (!now.Interrupts) row = now.Packs;
                return;
            }
            if (before == null || before.Phase != "pack")
            {
                opened = bought.Count > 0 ? bought : row;
                row = new List<Ware>();
                most = 0;
            }
            // With fewer, one has been taken. After that, another pack may open from this one.
            if (now.Wares.Count < most) opened = new List<Ware>();
            most = now.Wares.Count;
            // No source says which of a row was clicked, so it is known by what is inside.
            List<Ware> fitting = opened.FindAll(pack => pack.Name == Unknown || now.Wares.TrueForAll(option => pack.Name.Contains(WordFor(option))));
            if (most > 0 && fitting.Count > 0 && fitting.TrueForAll(pack => pack.Name == fitting[0].Name)) memory.Keep("pack." + fitting[0].Name, most);
        }

        // In the names of the packs that hold its like.
        static string WordFor(Ware option)
        {
            if (option.Kind != WareKind.Consumable) return option.Kind.ToString();
            return Array.Find(new[] { "Spell", "Favour" }, word => option.Name.StartsWith(word, StringComparison.Ordinal)) ?? "BuildingSupplies";
        }

        public Json Describe(Ware ware)
        {
            var described = new Json();
            described.AddAll(ware.Json);
            if (ware.Kind == WareKind.Pack) described.Add("amount", memory.Recall("pack." + ware.Name));
            return described;
        }
    }
}
