using System;

namespace Combotui
{
    // What an item's tag says about it, and the sizes that the game gives by tag alone.
    sealed class ItemKinds
    {
        const int FirstItemTag = 500;

        readonly Mirror game;

        public ItemKinds(Mirror game) { this.game = game; }

        static bool Begins(object tag, string prefix) { return tag.ToString().StartsWith(prefix, StringComparison.Ordinal); }

        public static bool IsConsumable(object tag) { return Begins(tag, "Bs") || Begins(tag, "Favour") || Begins(tag, "Spell"); }

        // `kind` is a GameItemType. Where that is unreadable, buildings have the lower tags.
        public static bool IsBlueprint(object kind, object tag)
        {
            return Mirror.IsTag(kind) ? kind.ToString() == "Blueprint" : Mirror.Number(tag) < FirstItemTag;
        }

        static bool IsPaint(object tag) { return Begins(tag, "Bs") && tag.ToString().EndsWith("Paint", StringComparison.Ordinal); }

        public static bool IsGhostPaint(object tag) { return tag.ToString() == "BsSpectralPaint"; }

        public static bool IsTimedPaint(object tag) { return IsPaint(tag) && !IsGhostPaint(tag) && tag.ToString() != "BsRainbowPaint"; }

        // The size of an upgrade, a paint or a drawback. The tag says which way it goes, so the sign is dropped.
        public object Amount(object tag)
        {
            if (!Begins(tag, "Bs")) return null;
            Type sizes = game.TypeNamed("ConsumableBehaviour");
            // No mod asks about a paint, so a refusal is no fault.
            object size = IsPaint(tag) ? game.Attempt(sizes, "GetBuildingSupplyParam", tag) : game.Call(sizes, "GetBuildingSupplyParam", tag);
            double amount = Math.Abs(Mirror.Real(size) ?? 0);
            return amount > 0 ? (object)(float)amount : null;
        }

        public long? PaintWeeks(object tag)
        {
            if (!IsTimedPaint(tag)) return null;
            return (long?)Mirror.Real(game.Call(game.TypeNamed("ConsumableBehaviour"), "GetPaintCooldownParam", tag));
        }
    }
}
