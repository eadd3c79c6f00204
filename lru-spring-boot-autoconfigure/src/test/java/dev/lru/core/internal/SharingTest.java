package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The engine's side of invalidation across instances. */
class SharingTest implements WriteListener {

    /** Has no digest. */
    private static final int UNSTABLE = 0;

    private final Engine<Integer, String> engine =
            Engine.of(Lru.<Integer, String>builder().build());
    private final List<Object> announced = new ArrayList<>();

    @Override
    public void written(long digest) {
        announced.add(digest);
    }

    @Override
    public void cleared() {
        announced.add("clear");
    }

    /** A key shares its digest with its negative, and all digests share one hash code. */
    private static long digest(Object key) {
        return Math.abs((Integer) key) * 0x1_0000_0001L;
    }

    @BeforeEach
    void share() {
        engine.put(99, "has no digest yet");
        engine.share(SharingTest::digest, this);
        assertThat(engine.size()).isZero();
    }

    @Test
    void writesAreAnnouncedUnlessTheyMayYetBeRolledBack() {
        engine.put(1, "v");
        engine.clear();
        engine.remove(2);
        engine.remove(3, null, false);
        engine.clear(null, false);
        engine.removeIf(key -> false);

        assertThat(announced).containsExactly(digest(1), "clear", digest(2), "clear");
    }

    @Test
    void fillsAndRemoteRemovalsAreNot() {
        engine.get(1, key -> "loaded");
        engine.removeRemotely(digest(1));
        engine.clearRemotely();

        assertThat(announced).isEmpty();
    }

    @Test
    void aRemoteRemovalTakesEveryKeyOfItsDigestAndNoOther() {
        IntStream.rangeClosed(-20, 20).forEach(key -> engine.put(key, "v"));
        engine.removeIf(key -> Math.abs(key) > 2 || key == UNSTABLE);
        List.of(UNSTABLE, 7).forEach(key -> engine.put(key, "v"));
        List<Object> tapped = new ArrayList<>();
        engine.tap((kind, key, weight) -> tapped.add(key));

        List.of(1, 3, 20).forEach(key -> engine.removeRemotely(digest(key)));

        assertThat(engine.oldestFirst()).containsExactly(-2, 2, UNSTABLE, 7);
        assertThat(tapped).containsExactlyInAnyOrder(-1, 1);
    }

    @Test
    void aRemoteRemovalBeatsTheLoadsAndWindowsOfItsKeyAlone() {
        CompletableFuture<String> source = new CompletableFuture<>();
        List.of(1, 2).forEach(key -> engine.getAsync(key, missing -> source));
        Window window = Window.open();

        List.of(1, 3).forEach(key -> engine.removeRemotely(digest(key)));
        source.complete("late");
        List.of(3, 4).forEach(key -> engine.fill(key, "late", window));
        window.close();

        assertThat(engine.oldestFirst()).containsExactly(2, 4);
    }
}
