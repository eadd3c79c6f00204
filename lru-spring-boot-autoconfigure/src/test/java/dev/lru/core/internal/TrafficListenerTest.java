package dev.lru.core.internal;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.inspect.TrafficListener;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the engine tells the diagnostics, whose own tests allow for the error of their estimates. */
@ExtendWith(CheckedCaches.class)
class TrafficListenerTest implements TrafficListener {

    private static final int HITS_BETWEEN_SAMPLES = 100;

    private final TestClock clock = new TestClock();
    private final List<String> events = new ArrayList<>();
    private Lru<Object, Object> engine;

    private void watch(LruBuilder<Object, Object> builder) {
        engine = checked(builder.clock(clock).build());
        Inspection.of(engine).listen(this);
    }

    @AfterEach
    void close() {
        engine.close();
    }

    private CacheState held() {
        return Inspection.of(engine).read(state -> state);
    }

    private int slotOf(Object key) {
        return Engine.of(engine).store.slots.table.find(key, Hashes.of(key));
    }

    @Test
    void hitsAreSampledAtTheGapsThatItAsksFor() {
        watch(Lru.builder().capacity(10));
        List.of("rare", "busy").forEach(key -> engine.put(key, "v"));
        events.clear();

        IntStream.range(0, 1_000).forEach(hit -> engine.get(hit % HITS_BETWEEN_SAMPLES == 0 ? "rare" : "busy"));
        engine.size();

        assertThat(events).hasSize(10).startsWith("hit 1 uses ago");
        assertThat(events.subList(1, 10)).containsOnly("hit 99 uses ago");
    }

    @Test
    void everyHitAndWriteCountsAsOneUse() {
        watch(Lru.builder());
        IntStream.range(0, 50).forEach(key -> engine.put(key, "v"));

        IntStream.range(0, 1_000).forEach(hit -> engine.get(hit % 50));

        assertThat(IntStream.range(0, 50).map(key -> held().sinceUse(slotOf(49 - key))))
                .containsExactlyElementsOf(IntStream.range(0, 50).boxed().toList());
    }

    @Test
    void aCacheWithNoRoomReportsItsBoundAndEachKeyTurnedAway() {
        watch(Lru.builder().capacity(0));

        engine.put("k", "v");

        assertThat(events).containsExactly("bound 0", "NOT_STORED of an absent key");
    }

    @Test
    void aMissOnAKeyThatIsStillHeldIsToldApart() {
        watch(Lru.builder().expireAfterWrite(Duration.ofSeconds(1)).staleIfError(Duration.ofHours(1)));
        engine.put("stale", "old");
        clock.advance(Duration.ofSeconds(1));
        events.clear();

        engine.get("stale", key -> "new");
        engine.get("absent", key -> "new");

        assertThat(events).containsExactly("stale miss", "EXPIRED of a held key", "stored", "miss", "stored");
    }

    @Test
    void anEntryShowsWhenItWasWrittenAndWillExpire() {
        watch(Lru.builder().expireAfterWrite(Duration.ofSeconds(10)).expireAfterAccess(Duration.ofSeconds(5)));
        clock.advance(Duration.ofSeconds(1));
        engine.put("k", "v");
        clock.advance(Duration.ofSeconds(2));
        int slot = slotOf("k");

        assertThat(LongStream.of(held().writtenAt(slot), held().expiresAt(slot), held().writeDeadline(slot))
                        .mapToObj(nanos -> Duration.ofNanos(nanos).toSeconds()))
                .containsExactly(1L, 6L, 11L);
        assertThat(Inspection.of(engine).inspect("k").ageNanos())
                .isEqualTo(Duration.ofSeconds(2).toNanos());
    }

    @Test
    void anEntryWithNoLifetimeKeepsItsAgeWhileTheCacheGrows() {
        watch(Lru.builder());
        clock.advance(Duration.ofSeconds(1));
        engine.put("k", "v");
        clock.advance(Duration.ofSeconds(2));
        IntStream.range(0, 100).forEach(key -> engine.put(key, "v"));

        assertThat(Inspection.of(engine).inspect("k").ageNanos())
                .isEqualTo(Duration.ofSeconds(2).toNanos());
        assertThat(held().writeDeadline(slotOf("k"))).isEqualTo(Lifetimes.NEVER);
    }

    @Test
    void theTickFollowsTheSystemClockWhileACacheIsWatched() {
        engine = checked(Lru.builder().build());
        Inspection.of(engine).listen(this);
        int start = held().tick();

        await().until(() -> held().tick() > start);
    }

    @Test
    void aSlotShowsItsKeysOwnHashUntilTheKeyLeaves() {
        watch(Lru.builder());
        // These share one hash code, so most are filed under another hash.
        List<Long> keys = LongStream.rangeClosed(1, 20)
                .mapToObj(id -> id << 32 | (id ^ 7))
                .toList();
        keys.forEach(key -> engine.put(key, "v"));
        assertThat(keys).allMatch(key -> held().hash(slotOf(key)) == Hashes.of(key));

        int slot = slotOf(keys.get(0));
        engine.remove(keys.get(0));
        assertThat(held().isHeld(slot)).isFalse();
    }

    @Override
    public void bounded(int capacity, long maxWeight) {
        events.add("bound " + capacity);
    }

    @Override
    public void missed(int hash) {
        events.add("miss");
    }

    @Override
    public void missedStale() {
        events.add("stale miss");
    }

    @Override
    public int sampledHit(int slot) {
        events.add("hit " + Engine.of(engine).store.slots.recency.sinceUse(slot) + " uses ago");
        return HITS_BETWEEN_SAMPLES;
    }

    @Override
    public void stored(int hash, long weight) {
        events.add("stored");
    }

    @Override
    public void removed(int hash, long weight, RemovalReason cause, int slot) {
        events.add(cause + (slot < 0 ? " of an absent key" : " of a held key"));
    }

    @Override
    public void cleared() {}

    @Override
    public void damaged() {}

    @Override
    public boolean operation(Operation operation, Object key, long weight, long loadNanos) {
        return false;
    }

    @Override
    public void reset() {}

    @Override
    public boolean wantsKeys() {
        return false;
    }

    @Override
    public void departed(Object key, RemovalReason cause, String table, int tick) {}
}
