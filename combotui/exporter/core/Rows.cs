using System;
using System.Collections.Generic;

namespace Combotui
{
    // A list in rules.json, as it was last read. Reading it whole takes too long for every poll.
    sealed class Rows
    {
        List<object> tags = new List<object>();
        List<string> texts;
        Func<object, Json> rowOf;
        int next;

        public List<Json> Read(List<object> tags, Func<object, Json> rowOf)
        {
            List<Json> rows = tags.ConvertAll(tag => rowOf(tag));
            this.tags = tags;
            this.rowOf = rowOf;
            texts = rows.ConvertAll(row => row.ToString());
            return rows;
        }

        public bool NextHasChanged()
        {
            if (tags.Count == 0) return false;
            next = (next + 1) % tags.Count;
            return rowOf(tags[next]).ToString() != texts[next];
        }
    }
}
