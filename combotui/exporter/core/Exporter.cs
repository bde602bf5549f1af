using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;

namespace Combotui
{
    // Decides when to read the game and what to write. It only reads: no patches, no calls that change the game, no network.
    public sealed class Exporter
    {
        public const string Version = "0.3.1";
        const int PollMs = 50, HeartbeatMs = 5000;
        // An idle poll checks only so many buildings for changed live values, in turn.
        const int SpotChecks = 16;
        const int PollsPerValuation = 20;

        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Mirror game = new Mirror();
        readonly StateReader reader;
        readonly HeirloomReader heirlooms;
        readonly InventoryReader inventory;
        readonly ShopReader shop;
        readonly ChoiceReader choices;
        readonly RulesReader rules;
        readonly Diagnostics diagnostics;
        readonly Marker marker = new Marker();
        Outbox outbox;
        RunIdentity identity;
        Memory memory;
        Run run;
        long nextPoll, nextHeartbeat;
        // The heirlooms that rules.json was read with: some change what stands where, or what it pays.
        string rulesReadWith;

        string glanced, exported, draft, body, written, writtenPhase;
        // Whether this poll found the game waiting for a move in the state last written.
        bool awaitsMove;
        // Whether this poll found that state still true, and could read it again.
        bool atRest;
        int[] signatures = new int[0];
        int nextSpotCheck, pollsSinceValuation;
        double? heirloomValue;
        long copiesPickedUp;
        List<Json> offers = new List<Json>();
        List<object> offeredTags = new List<object>();

        public Exporter()
        {
            reader = new StateReader(game);
            heirlooms = new HeirloomReader(game);
            inventory = new InventoryReader(game);
            shop = new ShopReader(game);
            choices = new ChoiceReader(game);
            rules = new RulesReader(game);
            diagnostics = new Diagnostics(game);
        }

        // Call once a frame. It never throws.
        public void Frame()
        {
            if (clock.ElapsedMilliseconds < nextPoll) return;
            nextPoll = clock.ElapsedMilliseconds + PollMs;
            Poll();
        }

        // Call from OnGUI. It never throws.
        public void Draw() { marker.Draw(); }

        public void Poll()
        {
            awaitsMove = atRest = false;
            Guarded(Export);
            if (outbox == null) return;
            marker.Follow(outbox.Folder, awaitsMove ? written : null);
            if (clock.ElapsedMilliseconds >= nextHeartbeat) Guarded(Heartbeat);
            Guarded(outbox.Flush);
        }

        void Guarded(Action work)
        {
            try { work(); }
            catch (Exception error) { game.Problems["Exporter." + work.Method.Name] = error.GetType().Name; }
        }

        void Heartbeat()
        {
            nextHeartbeat = clock.ElapsedMilliseconds + HeartbeatMs;
            outbox.RestoreMissing();
            outbox.Put("diagnostics.json", diagnostics.Read(body != null, outbox.LastFailure, marker.Failure).ToString(), true);
            // A getter may throw once, as a scene changes. Everything is read again, so a lasting fault is noted again.
            if (atRest && game.ForgetExceptions()) exported = rulesReadWith = null;
        }

        void Export()
        {
            if (!game.FindGame()) return;
            Type application = game.TypeNamed("UnityEngine.Application");
            if (outbox == null)
            {
                outbox = new Outbox(Path.Combine(Path.GetDirectoryName((string)game.Get(application, "dataPath")), "UserData", "combotui"));
                identity = new RunIdentity(outbox);
                memory = new Memory(outbox);
            }
            if (!reader.RunLoaded)
            {
                rulesReadWith = null;
                run = null;
                Unsettled("menu");
                return;
            }
            string rulesKey = Json.Text(heirlooms.Tags) + rules.Counts;
            if (rulesKey != rulesReadWith || rules.SpotCheckFails())
            {
                Json read = rules.Read(game.Get(application, "version"));
                // The buildings' own sums have changed with the rules.
                if (read != null && rulesKey == rulesReadWith) exported = null;
                if (read != null) outbox.Put("rules.json", read.ToString());
                rulesReadWith = read == null ? null : rulesKey;
            }
            object interaction = game.Singleton("InteractionController"), doing = game.Get(interaction, "CurrentInteractionState");
            if (doing != null) diagnostics.StatesSeen.Add(doing.GetType().Name);
            bool placing = doing != null && ReferenceEquals(doing, game.Get(interaction, "PlacingBuilding"));
            object held = placing ? game.Get(doing, "_currentlyPlacing") : null;
            if (held != null)
            {
                shop.CardPickedUp();
                choices.CardPickedUp();
            }
            WriteCursor(interaction, held);
            bool summary = true.Equals(game.Get(game.Singleton("MilestoneScreen"), "WaitingForClick"));
            bool blocked = summary || true.Equals(game.Get(game.Singleton("MessageDialog"), "IsShown"));
            var now = new Moment { Purse = reader.Purse(), Progress = MilestoneReader.Progress(game), Quest = Quest.Held(game) };
            if (run != null) run.Watch(now, held != null, summary || (doing != null && doing.GetType().Name == "CompletingMilestone"));
            WriteState(now, interaction, doing, held, blocked);
            awaitsMove = !blocked && exported != null && writtenPhase == "choosing";
            atRest = exported != null && held == null;
        }

        void WriteCursor(object interaction, object held)
        {
            object mouse = game.Get(interaction, "MouseCoords");
            var cursor = new Json { { "holding", game.Get(held, "Tag") } };
            foreach (string axis in new[] { "x", "y" })
            {
                object along = game.Guess(mouse, axis, axis.ToUpperInvariant());
                cursor.Add(axis, along is float ? (long)Math.Round((float)along) : Mirror.Number(along));
            }
            outbox.Put("cursor.json", cursor.ToString());
        }

        // Says that the last state no longer calls for a move.
        void Unsettled(string phase)
        {
            exported = glanced = draft = null;
            if (body != null && phase != writtenPhase) Send(phase);
        }

        void Send(string phase)
        {
            writtenPhase = phase;
            outbox.Put("state.json", written = "{\"phase\":\"" + phase + "\"," + body.Substring(1));
        }

        void WriteState(Moment now, object interaction, object doing, object held, bool blocked)
        {
            Json midway = null;
            if (held == null)
            {
                copiesPickedUp = 0;
                offeredTags = new List<object>();
                offers = reader.Offers(offeredTags);
            }
            else if ((midway = Midway(doing, held)) == null && writtenPhase == "choosing") return; // Only picked up: nothing has changed yet.

            string screen = blocked || held != null ? null : choices.Read(doing, shop.Read(interaction, doing, offeredTags, now.Wares), now);
            if (!blocked && screen == null && held == null && false.Equals(game.Get(interaction, "CanInteractWithUi")))
            {
                Unsettled("busy");
                return;
            }
            now.Phase = screen ?? (blocked || (held == null && offers.Count == 0) ? "menu" : "choosing");
            Json state = reader.Counters(now.Purse, now.Holdings);
            state.Add("heirlooms", heirlooms.Read());
            inventory.AddTo(state, now);
            if (now.MayBribe) now.BribePrice = Bribes.Read(game);
            if (now.Phase == "shop") now.RedrawPrice = shop.RefreshPrice();
            // The reward's being there also tells a pack opened at the door from the one that passing by pays.
            if (now.Phase == "door" || now.Interrupts) now.PassReward = PassReward.Read(game, now.Phase == "door");
            state.Add("guildChoices", now.GuildChoices);
            state.Add("offers", offers);
            state.Add("placing", midway);
            IList buildings = reader.Buildings;
            string glance = now.Phase + buildings.Count + state + now.Glance + Boon.RareDraw(game).Flag + "," + Boon.PlaceAnywhere(game).Flag;
            if (glance == exported && !SpotCheckFails(buildings, held)) return;

            // The game has settled when a glance, and then the whole state, read the same twice running.
            exported = null;
            if (glance != glanced)
            {
                glanced = glance;
                draft = null;
                return;
            }
            long island;
            state.Add("board", reader.Board(held, now.Buildings, out island));
            state.Add("pool", reader.Pool(heirlooms.Tags));
            state.Add("guilds", StateReader.AllGuilds(heirlooms.Tags) ? null : Guilds.OfPool(game));
            state.Add("heirloomValue", heirloomValue = heirlooms.Value(buildings));
            string text = state.ToString();
            if (text != draft)
            {
                draft = text;
                return;
            }
            string id = identity.For(island, now.Progress.Index ?? 0);
            if (run == null || run.Id != id) run = new Run(id, game, memory);
            now.Offers = offeredTags;
            now.Placing = midway != null;
            foreach (object tag in heirlooms.Tags) InventoryReader.Count(now.Holdings, tag.ToString(), 1);
            var head = new Json { { "version", 1 }, { "source", "game" }, { "run", id } };
            run.AddTo(head, now);
            List<Json> built = run.BuiltThisWeek(now);
            foreach (Json building in built) building.Add("builtThisWeek", true);
            // Writing the board out is slow, so it is not done again unless it has changed.
            string opening = head.ToString();
            body = opening.Remove(opening.Length - 1) + "," + (built.Count > 0 ? state.ToString() : text).Substring(1);
            exported = glance;
            signatures = new int[buildings.Count];
            for (int i = 0; i < signatures.Length; i++) signatures[i] = Signature(buildings[i], held);
            Send(now.Phase);
        }

        // The rest of a card of several copies, once at least one is down.
        Json Midway(object placing, object held)
        {
            long remaining = Mirror.Number(game.Get(placing, "_countRemainingToPlace")) ?? 0;
            copiesPickedUp = Math.Max(copiesPickedUp, remaining);
            if (remaining == copiesPickedUp || remaining < 1) return null;
            object tag = game.Get(held, "Tag"), drawback = game.Get(placing, "ConsumableToApplyWhenCreated");
            object card = offeredTags.Find(offered => offered.Equals(tag) || Equals(rules.PlacedAs(offered), tag));
            return new Json {
                { "tag", card ?? tag }, { "remaining", remaining }, { "blueprint", card == null },
                { "modifier", Mirror.IsTag(drawback) ? drawback.ToString() : null },
            };
        }

        int Signature(object building, object held) { return ReferenceEquals(building, held) ? 0 : reader.Signature(building); }

        bool SpotCheckFails(IList buildings, object held)
        {
            for (int n = 0; n < Math.Min(SpotChecks, signatures.Length); n++)
            {
                nextSpotCheck = (nextSpotCheck + 1) % signatures.Length;
                if (Signature(buildings[nextSpotCheck], held) != signatures[nextSpotCheck]) return true;
            }
            pollsSinceValuation = (pollsSinceValuation + 1) % PollsPerValuation;
            return pollsSinceValuation == 0 && heirlooms.Value(buildings) != heirloomValue;
        }
    }
}
