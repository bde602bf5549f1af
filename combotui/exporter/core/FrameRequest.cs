using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Combotui
{
    // frame.txt, which combotui writes: "1 CHECKSUM SECONDS X,Y X,Y end". The last word shows that it is whole.
    sealed class FrameRequest
    {
        const int MaxBytes = 1024, MaxTiles = 64, FreshSeconds = 4;
        static readonly DateTime Epoch = new DateTime(1970, 1, 1, 0, 0, 0, DateTimeKind.Utc);

        public readonly List<int[]> Tiles = new List<int[]>();
        public uint Checksum; // of the state.json that the tiles were advised for
        long written;

        // Either way, so that a clock set back cannot keep a dead combotui's frame up.
        public bool Fresh { get { return Math.Abs((DateTime.UtcNow - Epoch).TotalSeconds - written) <= FreshSeconds; } }

        // Null if it is missing, locked or garbled.
        public static FrameRequest Read(string path)
        {
            if (!File.Exists(path)) return null;
            try
            {
                var bytes = new byte[MaxBytes];
                using (var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete))
                    return file.Length > MaxBytes ? null : Parse(Encoding.UTF8.GetString(bytes, 0, file.Read(bytes, 0, MaxBytes)));
            }
            catch (IOException) { return null; }
            catch (UnauthorizedAccessException) { return null; }
        }

        static FrameRequest Parse(string text)
        {
            // By array: the overload that takes one character is missing from older runtimes.
            string[] words = text.Trim().Split(new[] { ' ' });
            int last = words.Length - 1;
            if (last < 4 || last > 3 + MaxTiles || words[0] != "1" || words[last] != "end") return null;
            long checksum = Whole(words[1], uint.MaxValue);
            var request = new FrameRequest { Checksum = (uint)checksum, written = Whole(words[2], long.MaxValue) };
            if (checksum < 0 || request.written < 0) return null;
            for (int i = 3; i < last; i++)
            {
                int[] tile = Array.ConvertAll(words[i].Split(new[] { ',' }), word => (int)Whole(word, byte.MaxValue));
                if (tile.Length != 2 || tile[0] < 0 || tile[1] < 0) return null;
                request.Tiles.Add(tile);
            }
            return request;
        }

        // -1 if it is not a number from 0 to `most`.
        static long Whole(string word, long most)
        {
            long number;
            return long.TryParse(word, NumberStyles.None, CultureInfo.InvariantCulture, out number) && number <= most ? number : -1;
        }

        // zlib's CRC-32, spelt out because a Unity build may leave out the runtime's hashes.
        public static uint ChecksumOf(string state)
        {
            uint sum = uint.MaxValue;
            foreach (byte next in Encoding.UTF8.GetBytes(state))
            {
                sum ^= next;
                for (int bit = 0; bit < 8; bit++) sum = (sum >> 1) ^ ((sum & 1) * 0xEDB88320);
            }
            return ~sum;
        }
    }
}
