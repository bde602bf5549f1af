using System.Collections.Generic;

namespace Combotui
{
    // The paint on a building.
    sealed class PaintReader
    {
        // No source names the member.
        static readonly string[] WeeksLeft = { "WeeksRemaining", "_weeksRemaining", "TurnsRemaining", "_turnsRemaining", "Count", "_count" };

        readonly Mirror game;

        public PaintReader(Mirror game) { this.game = game; }

        // Null for an unpainted one, which may have the component too.
        public Json Read(object building)
        {
            object paint = game.Get(building, "BuildingPaint"), tag = game.Get(paint, "_paintTag");
            if (!Mirror.IsTag(tag)) return null;
            var fields = new Json { { "paint", tag } };
            if (ItemKinds.IsGhostPaint(tag)) fields.Add("seeks", Seeks(building));
            else if (ItemKinds.IsTimedPaint(tag))
            {
                long? weeks = Mirror.Number(game.Guess(paint, WeeksLeft));
                fields.Add("paintWeeks", game.Guessed("paintWeeks", weeks >= 0 ? weeks : null));
            }
            return fields;
        }

        object Seeks(object building)
        {
            object unpainted = game.Call(game.Get(building, "Behaviour"), "GetBehaviourTargetCategories");
            if (unpainted == null) return null;
            List<object> before = Categories(unpainted);
            return Categories(game.List(game.Get(building, "Values"), "TargetCategories")).Find(category => !before.Contains(category));
        }

        // Sources differ on whether a live target is a category or a struct that holds one.
        List<object> Categories(object targets)
        {
            return Mirror.Items(targets).ConvertAll(target => Mirror.Number(target) != null ? target : game.Get(target, "GamePieceCategory"))
                .FindAll(Mirror.IsTag);
        }
    }
}
