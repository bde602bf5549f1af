using System;
using System.Diagnostics;
using System.IO;

namespace Combotui
{
    // Decides whether the advised tiles are framed. Nothing here throws: the first error turns it off until the game restarts.
    sealed class Marker
    {
        const int ReadMs = 200;

        public string Failure;
        readonly Stopwatch clock = Stopwatch.StartNew();
        long nextRead;
        FrameRequest request, shown;
        FramePainter painter;
        string summed;
        uint checksum;

        // Call on each poll, with the text of state.json for as long as it awaits a move, and otherwise null.
        public void Follow(string folder, string state)
        {
            shown = null;
            if (Failure != null || state == null) return;
            try
            {
                if (clock.ElapsedMilliseconds >= nextRead)
                {
                    nextRead = clock.ElapsedMilliseconds + ReadMs;
                    request = FrameRequest.Read(Path.Combine(folder, "frame.txt"));
                }
                if (request == null || !request.Fresh) return;
                if (!ReferenceEquals(state, summed)) checksum = FrameRequest.ChecksumOf(summed = state);
                if (request.Checksum == checksum) shown = request;
            }
            catch (Exception error) { TurnOff(error); }
        }

        public void Draw()
        {
            if (shown == null) return;
            try
            {
                // Bound only now, so that a player who has no frame never has Unity's GUI touched.
                if (painter == null) painter = new FramePainter();
                painter.Paint(shown.Tiles);
            }
            catch (Exception error) { TurnOff(error); }
        }

        void TurnOff(Exception error)
        {
            shown = null;
            error = error.GetBaseException();
            // Other messages may hold a path with the player's name.
            bool namesMember = error is MissingMethodException || error is TypeLoadException;
            Failure = error.GetType().Name + (namesMember ? ": " + error.Message : "");
        }
    }
}
