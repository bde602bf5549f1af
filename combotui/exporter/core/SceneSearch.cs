using System;
using System.Collections.Generic;

namespace Combotui
{
    // The widgets of one type that are on show. The game keeps no known list of them, and a search of the scene is slow.
    sealed class SceneSearch
    {
        const int PollsPerSearch = 10;

        readonly Mirror game;
        readonly string typeName;
        readonly Predicate<object> onShow;
        List<object> found;
        int pollsSinceSearch;

        public SceneSearch(Mirror game, string typeName, Predicate<object> onShow)
        {
            this.game = game;
            this.typeName = typeName;
            this.onShow = onShow;
        }

        public void Forget() { found = null; }

        public List<object> Find()
        {
            // When one has gone, another may have taken its place.
            if (found == null || ++pollsSinceSearch >= PollsPerSearch || !found.TrueForAll(onShow))
            {
                pollsSinceSearch = 0;
                found = Mirror.Items(Search(game.TypeNamed(typeName))).FindAll(onShow);
            }
            return found;
        }

        object Search(Type type)
        {
            if (type == null) return null;
            // Sorted, or the same stock could read differently each time.
            object order = game.Guess(game.TypeNamed("UnityEngine.FindObjectsSortMode", false), "InstanceID");
            return order != null ? game.Call(game.TypeNamed("UnityEngine.Object"), "FindObjectsByType", type, order)
                : game.Call(game.TypeNamed("UnityEngine.Resources"), "FindObjectsOfTypeAll", type);
        }
    }
}
